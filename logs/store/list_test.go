package store

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"towpath/logs"
)

type dice struct{ *rand.Rand }

func (d dice) pick(values ...string) string { return values[d.IntN(len(values))] }

// sometimes is mostly empty, so that a filter has few conditions.
func (d dice) sometimes(values ...string) string {
	if d.IntN(5) > 0 {
		return ""
	}
	return d.pick(values...)
}

var (
	somePlayers = []string{"greedy", "fast-greedy", "Ägir", "o'brien", "100%"}
	someStates  = []string{logs.Done, logs.Failed, logs.Cancelled}
)

func (d dice) run() Run {
	return Run{
		ID: NewID(), Problem: d.pick("punter", "valves"), State: d.pick(someStates...), Name: d.pick("First go", "Ünal's best"),
		Subject: d.pick("pond", "pond-2", ""), Players: []string{d.pick(somePlayers...), d.pick(somePlayers...)},
		Faults: strings.Fields(d.pick("", "", "timeout", "timeout crash")),
		Origin: Origin{Group: d.pick("", "cup", "league"), Set: d.sometimes("set"), Parent: d.sometimes("parent")},
	}
}

func (d dice) filter(runs []Run) Filter {
	f := Filter{
		Text: d.sometimes("GO first", "ünal ägir", "%", "_", "'", "renamed"), Problem: d.sometimes("punter"), Subject: d.sometimes("pond"),
		Player: d.sometimes(somePlayers...), Fault: d.sometimes("crash", "time", AnyFault), State: d.sometimes(someStates...),
		Group: d.sometimes("cup"), Set: d.sometimes("set"), Parent: d.sometimes("parent"),
		Pinned: d.IntN(9) == 0, Unpinned: d.IntN(9) == 0, Ungrouped: d.IntN(9) == 0, Oldest: d.IntN(2) == 0, Limit: 1 + d.IntN(40),
	}
	if d.IntN(4) == 0 {
		f.Since, f.Before = runs[d.IntN(len(runs))].Created, time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if d.IntN(4) == 0 {
		f.Before = runs[d.IntN(len(runs))].Created
	}
	return f
}

func matches(f Filter, r Run) bool {
	is := func(wanted, value string) bool { return wanted == "" || wanted == value }
	text := strings.ToLower(strings.Join(append([]string{r.Name, r.Subject, r.Problem}, r.Players...), " "))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(f.Text)), func(word string) bool { return !strings.Contains(text, word) }) &&
		is(f.Problem, r.Problem) && is(f.Subject, r.Subject) && is(f.State, r.State) &&
		is(f.Group, r.Group) && is(f.Set, r.Set) && is(f.Parent, r.Parent) &&
		(f.Player == "" || slices.Contains(r.Players, f.Player)) &&
		(f.Fault == "" || slices.Contains(r.Faults, f.Fault) || (f.Fault == AnyFault && len(r.Faults) > 0)) &&
		(!f.Pinned || r.Pinned) && (!f.Unpinned || !r.Pinned) && (!f.Ungrouped || r.Group == "") &&
		!r.Created.Before(f.Since) && (f.Before.IsZero() || r.Created.Before(f.Before))
}

func listAll(s *Store, f Filter) (runs []Run) {
	for {
		page := must(s.List(f))
		runs = append(runs, page.Runs...)
		if f.Cursor = page.Next; f.Cursor == "" {
			return runs
		}
	}
}

func idsOf(runs []Run) (ids []string) {
	for _, run := range runs {
		ids = append(ids, run.ID)
	}
	return ids
}

func TestListsAgreeWithAPlainSearch(t *testing.T) {
	s := openStore(t, t.TempDir())
	d := dice{rand.New(rand.NewPCG(3, 4))}
	var runs []Run
	for range 200 {
		runs = append(runs, d.run())
	}
	runs = fill(s, runs)
	for range 10 {
		pinned, renamed, gone := &runs[d.IntN(len(runs))], &runs[d.IntN(len(runs))], d.IntN(len(runs))
		pinned.Pinned, renamed.Name = true, "Renamed"
		check(t, errors.Join(s.Pin(pinned.ID, true), s.Rename(renamed.ID, "Renamed"), s.Delete(runs[gone].ID)))
		runs = slices.Delete(runs, gone, gone+1)
	}
	if diff := cmp.Diff(runs, listAll(s, Filter{Oldest: true}), cmpopts.EquateEmpty()); diff != "" {
		t.Fatal(diff)
	}
	found := 0
	for range 300 {
		f := d.filter(runs)
		want := slices.DeleteFunc(slices.Clone(runs), func(r Run) bool { return !matches(f, r) })
		if !f.Oldest {
			slices.Reverse(want)
		}
		got := listAll(s, f)
		if count, _, err := s.Usage(f); err != nil || count != len(want) || !slices.Equal(idsOf(got), idsOf(want)) {
			t.Fatalf("%+v: listed %d and counted %d (%v), want %d", f, len(got), count, err, len(want))
		}
		found += min(len(got), 1)
	}
	if found < 100 {
		t.Errorf("only %d filters found anything", found)
	}
	if _, err := s.List(Filter{Cursor: "x"}); !errors.Is(err, ErrCursor) {
		t.Errorf("a bad cursor gave %v", err)
	}
}

// fill records runs without logs, which is all that lists need.
func fill(s *Store, runs []Run) []Run {
	s.mu.Lock()
	defer s.mu.Unlock()
	entries := make([]entry, len(runs))
	for i := range runs {
		runs[i].Created = s.stamp(time.Now())
		entries[i].Run = runs[i]
	}
	must(0, s.record(entries...))
	return runs
}

func TestChoicesFollowTheRuns(t *testing.T) {
	s := openStore(t, t.TempDir())
	runs := fill(s, []Run{
		{ID: NewID(), Problem: "punter", State: logs.Done, Subject: "pond", Players: []string{"Zed", "ada", "ada"}},
		{ID: NewID(), Problem: "punter", State: logs.Done, Subject: "bay", Players: []string{"ada"}, Faults: []string{"crash"}, Origin: Origin{Group: "cup"}},
	})
	check(t, s.Pin(runs[1].ID, true))
	want := Choices{[]string{"punter"}, []string{"bay", "pond"}, []string{"ada", "Zed"}, []string{"crash"}, []string{"cup"}}
	if diff := cmp.Diff(want, must(s.Choices())); diff != "" {
		t.Error(diff)
	}
	check(t, s.Delete(runs[1].ID))
	want.Subjects, want.Faults, want.Groups = []string{"pond"}, nil, nil
	if diff := cmp.Diff(want, must(s.Choices())); diff != "" {
		t.Error(diff)
	}
}
