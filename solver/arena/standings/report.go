package standings

import (
	"cmp"
	"math"
	"slices"
)

// Report is everything on a leaderboard. Every list of bots is in the order of Leaderboard.
type Report struct {
	// Games counts those with scores.
	Games       int        `json:"games"`
	Leaderboard []Standing `json:"leaderboard"`
	Failed      int        `json:"failed"`
	// Flagged counts the games with timeouts on an overloaded machine.
	Flagged  int       `json:"flagged"`
	Findings []Finding `json:"findings"`
	// LineupsNeeded is how many two bots must share before any difference between them can hold.
	LineupsNeeded int `json:"lineups_needed"`
	// HeadToHead has each bot's record against each bot.
	HeadToHead [][]Meeting `json:"head_to_head"`
	Breakdowns []Breakdown `json:"breakdowns"`
}

// Standing is one bot's line.
type Standing struct {
	Bot   string `json:"bot"`
	Games int    `json:"games"`
	// Points is the mean of the contest's ranking points, and TotalPoints their sum.
	Points      float64 `json:"points"`
	TotalPoints int     `json:"total_points"`
	// Low and High are the rating's 95% interval.
	Rating float64 `json:"rating"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	// Wins counts the games in which nobody scored as much.
	Wins     int   `json:"wins"`
	MeanUS   int64 `json:"mean_us"`
	WorstUS  int64 `json:"worst_us"`
	Timeouts int   `json:"timeouts"`
	Illegal  int   `json:"illegal"`
	Crashes  int   `json:"crashes"`
	Zombies  int   `json:"zombies"`
	// Number is the bot's place in the tournament's list, which fixes its colour.
	Number int `json:"number"`
}

// Meeting is a cell of the head-to-head matrix.
type Meeting struct {
	Record
	// Clear marks a difference that holds after allowing for all the comparisons.
	Clear bool `json:"clear,omitempty"`
}

// Breakdown is the leaderboard by one of the things in which games differ.
type Breakdown struct {
	By      string   `json:"by"`
	Columns []Column `json:"columns"`
}

// Column is one slice of a breakdown.
type Column struct {
	Value string `json:"value"`
	Games int    `json:"games"`
	Bots  []Cell `json:"bots"`
}

// Cell is how one bot fared in one slice.
type Cell struct {
	Games  int     `json:"games"`
	Points float64 `json:"points"`
	// Beaten is the share of its rivals that the bot beat, a tie counting half.
	// Unlike Points it can be compared between seat counts.
	Beaten float64 `json:"beaten"`
}

// Report works everything out afresh. Its cost does not grow with the number of games.
func (t *Tally) Report() *Report {
	report := &Report{Games: t.Len() - t.Failed(), Failed: t.Failed(), Flagged: t.flagged, Leaderboard: t.leaderboard()}
	order := make([]int, len(t.bots))
	for rank, standing := range report.Leaderboard {
		order[rank] = standing.Number
	}
	inquiry := t.inquire()
	report.Findings, report.LineupsNeeded = inquiry.findings(order), inquiry.lineupsNeeded()
	report.HeadToHead = make([][]Meeting, len(order))
	for row, a := range order {
		report.HeadToHead[row] = make([]Meeting, len(order))
		for column, b := range order[:row] {
			sum := sumPair(t.tables, a, b)
			holds := sum.differs(inquiry.overall)
			report.HeadToHead[row][column], report.HeadToHead[column][row] = Meeting{sum.record(a, b), holds}, Meeting{sum.record(b, a), holds}
		}
	}
	for _, by := range []string{"map", "size", "seats", "rules"} {
		report.Breakdowns = append(report.Breakdowns, t.breakdown(by, order))
	}
	return report
}

func (t *Tally) leaderboard() []Standing {
	board := make([]Standing, len(t.bots))
	for bot, estimate := range t.pool.Rate(len(t.bots)) {
		sum := sumBot(t.tables, bot)
		board[bot] = Standing{
			Bot: t.bots[bot], Number: bot, Games: sum.games, Points: ratio(sum.points, sum.games), TotalPoints: sum.points, Wins: sum.wins,
			Rating: math.Round(10*estimate.Value) / 10, Low: math.Floor(10*estimate.Low) / 10, High: math.Ceil(10*estimate.High) / 10,
			MeanUS: sum.sumMeanUS / int64(max(1, sum.timedGames)), WorstUS: sum.worstUS,
			Timeouts: sum.faults[0], Illegal: sum.faults[1], Crashes: sum.faults[2], Zombies: sum.faults[3],
		}
	}
	slices.SortStableFunc(board, func(a, b Standing) int {
		return cmp.Or(min(b.Games, 1)-min(a.Games, 1), cmp.Compare(b.Rating, a.Rating), cmp.Compare(b.Points, a.Points))
	})
	return board
}

func (t *Tally) breakdown(by string, order []int) Breakdown {
	breakdown := Breakdown{By: by, Columns: []Column{}}
	for _, p := range t.parts(by) {
		column := Column{Value: p.Value, Bots: make([]Cell, len(order))}
		for _, table := range p.tables {
			column.Games += table.games
		}
		for rank, bot := range order {
			sum := sumBot(p.tables, bot)
			column.Bots[rank] = Cell{Games: sum.games, Points: rounded(ratio(sum.points, sum.games)), Beaten: rounded(ratio(sum.halves, 2*sum.rivals))}
		}
		breakdown.Columns = append(breakdown.Columns, column)
	}
	return breakdown
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(1, whole)) }

func rounded(value float64) float64 { return math.Round(value*1e4) / 1e4 }
