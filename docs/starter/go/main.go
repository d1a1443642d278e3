// A starter punter. It grows outwards from the mines; make choose your own.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
)

type river struct {
	Source int64 `json:"source"`
	Target int64 `json:"target"`
}

// move is the body of a claim, option, splurge or pass.
type move struct {
	Punter int     `json:"punter"`
	Route  []int64 `json:"route,omitempty"`
	river
}

// state is the bot's only memory: offline, every message goes to a new process.
type state struct {
	Me      int
	Free    []river
	Reached []int64
}

type message struct {
	Punter int
	Map    *struct {
		Rivers []river
		Mines  []int64
	}
	Move  *struct{ Moves []map[string]move }
	Stop  *struct{}
	State *state
}

var stdin = bufio.NewReader(os.Stdin)

func send(reply map[string]any) {
	payload, _ := json.Marshal(reply)
	fmt.Printf("%d:%s", len(payload), payload)
}

func receive() (in message) {
	var length int
	if _, err := fmt.Fscanf(stdin, "%d:", &length); err != nil {
		os.Exit(0)
	}
	payload := make([]byte, length)
	_, _ = io.ReadFull(stdin, payload)
	if err := json.Unmarshal(payload, &in); err != nil {
		log.Fatal(err)
	}
	return in
}

// follow reads every move: after a timeout the list holds several rounds.
func (s *state) follow(moves []map[string]move) {
	taken := map[river]bool{}
	for _, entry := range moves {
		for kind, made := range entry {
			if kind == "claim" || kind == "option" {
				made.Route = []int64{made.Source, made.Target}
			}
			for i, site := range made.Route {
				if i > 0 {
					taken[river{made.Route[i-1], site}], taken[river{site, made.Route[i-1]}] = true, true
				}
				if made.Punter == s.Me && !slices.Contains(s.Reached, site) {
					s.Reached = append(s.Reached, site)
				}
			}
		}
	}
	s.Free = slices.DeleteFunc(s.Free, func(r river) bool { return taken[r] })
}

// choose claims a river that leads on from the site that was reached last.
func (s *state) choose() map[string]any {
	if len(s.Free) == 0 {
		return map[string]any{"pass": map[string]int{"punter": s.Me}}
	}
	age := map[int64]int{}
	for order, site := range s.Reached {
		age[site] = order + 1
	}
	best, latest, ways := s.Free[0], 0, 0
	for _, r := range s.Free {
		if a, b := age[r.Source], age[r.Target]; (a > 0) != (b > 0) {
			if ways++; a+b > latest {
				best, latest = r, a+b
			}
		}
	}
	fmt.Fprintf(os.Stderr, "@towpath {\"numbers\":{\"ways on\":%d}}\n", ways)
	return map[string]any{"claim": move{Punter: s.Me, river: best}}
}

func main() {
	send(map[string]any{"me": "go-starter"})
	receive()
	var s state
	for in := receive(); in.Stop == nil; in = receive() {
		if in.State != nil {
			s = *in.State
		}
		reply := map[string]any{"ready": in.Punter}
		switch {
		case in.Map != nil:
			s = state{Me: in.Punter, Free: in.Map.Rivers, Reached: in.Map.Mines}
		case in.Move != nil:
			s.follow(in.Move.Moves)
			reply = s.choose()
		default:
			continue
		}
		if os.Getenv("TOWPATH_PERSISTENT") != "1" {
			reply["state"] = s
			send(reply)
			return
		}
		send(reply)
	}
}
