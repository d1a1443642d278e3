package arena

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"towpath/logs"
	"towpath/logs/store"
)

func TestImportedGamesRankAsTheirTournamentDid(t *testing.T) {
	v := open(t, t.TempDir(), settings{slots: 1})
	p := smallPlan(50)
	p.Maps[1].Seats = 3
	tournament := v.finish(v.start(p))
	var copies []*logs.Log
	for _, run := range must(v.store.List(store.Filter{Oldest: true})).Runs {
		copies = append(copies, must(logs.Parse(must(v.store.Log(run.ID)))))
	}
	const name = "final/2017 ü"
	if _, err := v.Get(GroupID(name)); !errors.Is(err, ErrNotFound) {
		t.Fatalf("before the import: %v", err)
	}
	must(v.store.Import(store.Origin{Group: name}, copies[:10]...))
	if games := must(must(v.Get(GroupID(name))).Report()).Games; games != 10 {
		t.Fatalf("%d games of the first 10", games)
	}
	must(v.store.Import(store.Origin{Group: name}, copies[10:]...))
	groups := must(v.Groups())
	if len(groups) != 1 || groups[0].Name != name || groups[0].Games != 50 {
		t.Fatalf("%+v", groups)
	}
	group := must(v.Get(groups[0].ID))
	want, got := must(tournament.Report()), must(group.Report())
	for rank, standing := range got.Leaderboard {
		same := want.Leaderboard[rank]
		standing.Number, standing.Low, standing.High = same.Number, same.Low, same.High
		if diff := cmp.Diff(same, standing); diff != "" {
			t.Error(diff)
		}
	}
	if lineups := group.imported[49].Lineup + 1; lineups > 20 || cmp.Diff(want.Breakdowns, got.Breakdowns) != "" {
		t.Errorf("%d line-ups: %s", lineups, cmp.Diff(want.Breakdowns, got.Breakdowns))
	}
}
