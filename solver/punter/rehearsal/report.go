package rehearsal

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"towpath/solver/punter/protocol"
	"towpath/solver/punter/record"
	"towpath/solver/punter/referee"
)

// Report is how a bot did in one check.
type Report struct {
	Check  string `json:"check"`
	About  string `json:"about"`
	Passed bool   `json:"passed"`
	// Failures would cost the bot before the judges. Warnings are near things.
	Failures []Finding `json:"failures,omitempty"`
	Warnings []string  `json:"warnings,omitempty"`
	Moves    int       `json:"moves"`
	Score    int64     `json:"score"`
	// Times are in microseconds and sizes in bytes.
	SetupUS      int64 `json:"setup_us"`
	SetupLimitUS int64 `json:"setup_limit_us"`
	MeanUS       int64 `json:"mean_us"`
	WorstUS      int64 `json:"worst_us"`
	MoveLimitUS  int64 `json:"move_limit_us"`
	LargestState int   `json:"largest_state"`
	StateLimit   int   `json:"state_limit"`
}

// Finding is one kind of failure, with its first occurrence.
type Finding struct {
	record.Fault
	// Turn is record.SetupTurn for the setup.
	Turn  int `json:"turn"`
	Count int `json:"count"`
}

// These kinds of finding are no fault in a game.
const (
	idle      = "idle"
	scoreless = "scoreless"
)

func (c Check) judge(played *record.Game, limits referee.Limits) Report {
	setup := played.Setups[c.seat]
	r := Report{
		Check: c.Name, About: c.About, Score: setup.Score, SetupUS: setup.US, LargestState: setup.State,
		SetupLimitUS: limits.Setup.Microseconds(), MoveLimitUS: limits.Move.Microseconds(), StateLimit: protocol.MaxFrame,
	}
	r.add(setup.Fault, record.SetupTurn)
	out, rivers, totalUS := setup.Zombie, 0, int64(0)
	for turn := c.seat; turn < len(played.Steps) && !out; turn += c.seats {
		if c.isMissed(turn) {
			continue
		}
		step := played.Steps[turn]
		r.add(step.Fault, turn)
		r.Moves, r.Score, r.WorstUS, r.LargestState = r.Moves+1, step.Score, max(r.WorstUS, step.US), max(r.LargestState, step.State)
		out, rivers, totalUS = step.Zombie, rivers+len(step.Claims)+len(step.Options), totalUS+step.US
	}
	r.MeanUS = totalUS / int64(max(1, r.Moves))
	// A bot may be saving for a splurge when a game is cut short.
	whole := len(played.Steps) == len(played.Map.Rivers)
	switch {
	case !whole || len(r.Failures) > 0:
	case rivers == 0:
		r.add(&record.Fault{Kind: idle, Detail: "it took no river in the whole game, and so scored nothing"}, c.seat)
	case c.large && r.Score <= 0:
		detail := fmt.Sprintf("it scored %s against rivals that play at random; the judges put out those who scored nothing", humanize.Comma(r.Score))
		r.add(&record.Fault{Kind: scoreless, Detail: detail}, c.seat)
	}
	if r.Passed = len(r.Failures) == 0; r.Passed {
		r.warn()
	}
	return r
}

func (r *Report) add(fault *record.Fault, turn int) {
	if fault == nil {
		return
	}
	for i := range r.Failures {
		if r.Failures[i].Kind == fault.Kind {
			r.Failures[i].Count++
			return
		}
	}
	r.Failures = append(r.Failures, Finding{Fault: *fault, Turn: turn, Count: 1})
}

func (r *Report) warn() {
	const nearPercent, heavyState = 90, 10_000_000
	warnf := func(format string, args ...any) { r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...)) }
	if share := 100 * r.WorstUS / max(1, r.MoveLimitUS); share >= nearPercent {
		warnf("its slowest move took %d%% of the %v allowed; a slower machine would time it out", share, time.Duration(r.MoveLimitUS)*time.Microsecond)
	}
	if share := 100 * r.SetupUS / max(1, r.SetupLimitUS); share >= nearPercent {
		warnf("its setup took %d%% of the time allowed, and one late setup makes a zombie", share)
	}
	if r.LargestState >= heavyState {
		warnf("its state reaches %s, and the clock runs while that is read and written", humanize.Bytes(uint64(r.LargestState)))
	}
}
