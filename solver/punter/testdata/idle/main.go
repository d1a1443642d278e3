// Idle is an offline punter that always passes, so that a benchmark times the referee.
package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

func main() {
	send(`{"me":"idle"}`)
	// Reading by length lets it play on the official server too, which keeps stdin open.
	var message []byte
	for range 2 {
		length, digit := 0, []byte{0}
		for {
			if _, err := os.Stdin.Read(digit); err != nil {
				return
			}
			if digit[0] == ':' {
				break
			}
			length = 10*length + int(digit[0]-'0')
		}
		message = make([]byte, length)
		_, _ = io.ReadFull(os.Stdin, message)
	}
	if bytes.Contains(message, []byte(`"map"`)) {
		send(`{"ready":0,"state":0}`)
	} else if !bytes.Contains(message, []byte(`"stop"`)) {
		send(`{"pass":{"punter":0},"state":0}`)
	}
}

func send(payload string) { fmt.Printf("%d:%s", len(payload), payload) }
