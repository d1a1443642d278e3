package arena

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"towpath/logs"
	"towpath/logs/store"
	"towpath/solver/arena/standings"
	"towpath/solver/input"
	"towpath/solver/punter/record"
)

const (
	groupPrefix = "imported."
	// mostImportedBots bounds the cost of the ratings, which grows with its cube.
	mostImportedBots = 256
)

// Group is the games that were imported under one name.
type Group struct {
	// ID is for Arena.Get.
	ID    string `json:"id"`
	Name  string `json:"name"`
	Games int    `json:"games"`
}

// GroupID returns the id under which Get ranks the runs of a store's group.
func GroupID(group string) string {
	if store.ValidID(group) {
		return group
	}
	return groupPrefix + base64.RawURLEncoding.EncodeToString([]byte(group))
}

func (a *Arena) gamesOf(group string) store.Filter {
	return store.Filter{Group: group, Problem: a.options.Problem.Info().Name, State: logs.Done, Oldest: true, Limit: 500}
}

// Groups lists the imported groups that hold games, by name.
func (a *Arena) Groups() ([]Group, error) {
	choices, err := a.options.Store.Choices()
	if err != nil {
		return nil, err
	}
	groups := []Group{}
	for _, name := range slices.DeleteFunc(choices.Groups, store.ValidID) {
		games, _, err := a.options.Store.Usage(a.gamesOf(name))
		if err != nil {
			return nil, err
		}
		if games > 0 {
			groups = append(groups, Group{ID: GroupID(name), Name: name, Games: games})
		}
	}
	return groups, nil
}

// group ranks a group's runs as they are now. Only the last group asked for is remembered.
func (a *Arena) group(id string) (*Tournament, error) {
	name, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(id, groupPrefix))
	if err != nil || len(name) == 0 {
		return nil, ErrNotFound
	}
	filter := a.gamesOf(string(name))
	games, bytes, err := a.options.Store.Usage(filter)
	if err != nil {
		return nil, err
	}
	if games == 0 {
		return nil, ErrNotFound
	}
	key := fmt.Sprint(id, " ", games, " ", bytes)
	a.mu.Lock()
	t := a.groups[key]
	a.mu.Unlock()
	if t != nil {
		return t, nil
	}
	if t, err = a.rank(id, filter); err != nil {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.groups = map[string]*Tournament{key: t}
	return t, nil
}

func (a *Arena) rank(id string, filter store.Filter) (*Tournament, error) {
	t := a.newTournament(id, manifest{State: Imported})
	t.manifest.Name, t.book, t.imported = filter.Group, &book{tally: standings.New("")}, []*standings.Result{}
	r := ranker{Tournament: t, bots: map[string]int{}, tables: map[standings.Table]int{}, rotations: map[string][]int{}, seen: map[string]int{}}
	for more := true; more; {
		page, err := a.options.Store.List(filter)
		if err != nil {
			return nil, err
		}
		for i := range page.Runs {
			if err := r.add(&page.Runs[i]); err != nil {
				return nil, err
			}
		}
		filter.Cursor, more = page.Next, page.Next != ""
	}
	t.book.tally.Seal()
	t.report(t.book)
	return t, nil
}

// ranker numbers the bots, tables and line-ups of imported games as it meets them.
type ranker struct {
	*Tournament
	bots   map[string]int
	tables map[standings.Table]int
	// rotations lists the line-ups of each circle of players at each table, and
	// seen counts the games of each of its seatings.
	rotations map[string][]int
	seen      map[string]int
	lineups   int
}

func (r *ranker) add(run *store.Run) error {
	var recorded record.Result
	if json.Unmarshal(run.Result, &recorded) != nil || len(recorded.Scores) == 0 || len(recorded.Bots) != len(recorded.Scores) {
		return nil //nolint:nilerr // A run with no scores is no game to rank.
	}
	m, tally := &r.manifest, r.book.tally
	result := &standings.Result{Game: len(r.imported)}
	fill(result, run, &recorded)
	for seat, name := range recorded.Bots {
		if namesakes := len(slices.DeleteFunc(slices.Clone(recorded.Bots[:seat]), func(other string) bool { return other != name })); namesakes > 0 {
			name = fmt.Sprintf("%s#%d", name, namesakes+1)
		}
		if _, known := r.bots[name]; !known {
			if len(r.bots) == mostImportedBots {
				return input.Errorf(0, "this group has more than %d different players, too many to rank; import it in parts", mostImportedBots)
			}
			r.bots[name], m.Bots = tally.AddBot(name), append(m.Bots, Entrant{Name: name})
		}
		result.Bots = append(result.Bots, r.bots[name])
	}
	at := standings.Table{Map: run.Subject, Rivers: recorded.Rivers, Seats: len(result.Bots), Rules: recorded.Rules}
	if _, known := r.tables[at]; !known {
		r.tables[at], m.Tables = tally.AddTable(at), append(m.Tables, table{Table: at})
	}
	result.Table, m.Created = r.tables[at], run.Created
	result.Lineup = r.lineup(result.Table, result.Bots)
	r.imported = append(r.imported, result)
	return tally.Add(result)
}

// lineup puts rotations of one seating together. A seating that comes again begins another line-up.
func (r *ranker) lineup(table int, seating []int) int {
	first := slices.Index(seating, slices.Min(seating))
	circle, exact := fmt.Sprint(table, slices.Concat(seating[first:], seating[:first])), fmt.Sprint(table, seating)
	repeat := r.seen[exact]
	if r.seen[exact]++; repeat == len(r.rotations[circle]) {
		r.rotations[circle] = append(r.rotations[circle], r.lineups)
		r.lineups++
	}
	return r.rotations[circle][repeat]
}
