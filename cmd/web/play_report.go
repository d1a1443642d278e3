package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"

	"towpath/logs"
	"towpath/solver"
	"towpath/solver/punter/record"
)

var errInterrupted = errors.New("interrupted")

// playGame plays a spec here, says what goes wrong as it happens, and prints the result.
func (c *console) playGame(problem solver.Problem, spec solver.Spec, logPath string) error {
	for _, remark := range spec.Remarks {
		c.sayf("note: %s", remark)
	}
	end, err := c.execute(problem, spec, logPath, newCommentary(c, spec.Title, spec.Players))
	c.statusf("")
	if err != nil {
		return err
	}
	if c.json {
		err = c.printJSON(end.Result)
	} else {
		err = c.printStandings(spec, end)
	}
	if err == nil && end.Status == logs.Cancelled {
		return errInterrupted
	}
	return err
}

func (c *console) printStandings(spec solver.Spec, end logs.End) error {
	var result record.Result
	if err := json.Unmarshal(end.Result, &result); err != nil {
		return err
	}
	rows := [][]string{{"seat", "bot", "score", "points", "slowest", "faults"}}
	for seat, name := range result.Bots {
		slowest := "-"
		if result.WorstUS != nil && result.WorstUS[seat] > 0 {
			slowest = briefTime(time.Duration(result.WorstUS[seat]) * time.Microsecond)
		}
		rows = append(rows, []string{
			fmt.Sprint(seat), name, humanize.Comma(result.Scores[seat]), fmt.Sprint(result.Points[seat]), slowest, faultsOf(result, seat),
		})
	}
	c.printColumns(rows, 0, 2, 3, 4)
	c.printf("%s (%s, seed %d)", end.Summary, spec.Subject, spec.Seed)
	return nil
}

// printColumns aligns rows, with the columns of numbers to the right.
func (c *console) printColumns(rows [][]string, numbers ...int) {
	for _, column := range numbers {
		width := 0
		for _, row := range rows {
			width = max(width, len([]rune(row[column])))
		}
		for _, row := range rows {
			row[column] = fmt.Sprintf("%*s", width, row[column])
		}
	}
	var text bytes.Buffer
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush()
	for line := range strings.Lines(text.String()) {
		c.printf("%s", strings.TrimRight(line, " \n"))
	}
}

func briefTime(length time.Duration) string {
	switch {
	case length >= time.Second:
		return fmt.Sprintf("%.2f s", length.Seconds())
	case length >= 10*time.Millisecond:
		return fmt.Sprintf("%d ms", length.Milliseconds())
	}
	return fmt.Sprintf("%.2f ms", 1000*length.Seconds())
}

func faultsOf(result record.Result, seat int) string {
	var faults []string
	if count := result.Illegal[seat]; count > 0 {
		faults = append(faults, fmt.Sprintf("%d illegal", count))
	}
	if count := result.Timeouts[seat]; count > 0 {
		faults = append(faults, fmt.Sprintf("%d late", count))
	}
	if result.Crashes[seat] > 0 {
		faults = append(faults, "crashed")
	}
	if result.Zombies[seat] {
		faults = append(faults, "zombie")
	}
	if len(faults) == 0 {
		return "-"
	}
	return strings.Join(faults, ", ")
}
