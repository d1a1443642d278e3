package main

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"towpath/solver"
	"towpath/solver/input"
	"towpath/solver/punter"
	"towpath/solver/punter/record"
	"towpath/solver/punter/rehearsal"
)

type rehearseCommand struct {
	Bot      string   `arg:"" help:"exec:PATH, a bot of the roster or a built-in bot."`
	Check    []string `placeholder:"NAME" help:"Run only these checks."`
	Quick    bool     `help:"Cut the two large games short, after ten of the bot's moves."`
	MoveTime string   `placeholder:"D" help:"The time for a move (default 1s)."`
	Logs     string   `placeholder:"DIR" help:"The folder for each check's log (default ./towpath-rehearsal, unless they are stored)."`
	Data     string   `placeholder:"DIR" help:"Store the replays in this data folder, whose bots may be named."`
	Server   string   `placeholder:"URL" help:"Store the replays through the dashboard at this address."`
	Token    string   `placeholder:"T" env:"TOWPATH_TOKEN" help:"The dashboard's token."`
}

func (rehearseCommand) Help() string {
	return `The bot plays ten staged games in offline mode, about 920 moves in all. It fails a check
by crashing, missing the clock, making an illegal move or taking no river. The checks are
` + strings.Join(checkNames(), ", ") + `.

Example:

  towpath rehearse exec:./my-bot --quick --server http://127.0.0.1:8080`
}

func checkNames() (names []string) {
	for _, check := range rehearsal.Checks() {
		names = append(names, check.Name)
	}
	return names
}

func (r *rehearseCommand) Run(c *console) error {
	bot, err := r.candidate(c)
	if err != nil {
		return err
	}
	checks, err := r.checks()
	if err != nil {
		return err
	}
	replays, err := r.openReplays()
	if err != nil {
		return err
	}
	defer replays.close()
	var failed []string
	for i, check := range checks {
		report, log, err := check.Run(c.ctx, bot, newCommentary(c, check.Name, nil))
		c.statusf("")
		if c.ctx.Err() != nil {
			return errInterrupted
		} else if err != nil {
			return err
		}
		step := 0
		if !report.Passed {
			failed, step = append(failed, check.Name), report.Failures[0].Turn+1
		}
		replay, keepErr := replays.keep(c.ctx, check.Name, log, step)
		if err := cmp.Or(c.printRehearsalReport(report, replay, i == 0), keepErr); err != nil {
			return err
		}
		// A bot that cannot get through one setup would only fail each check alike, ten seconds at a time.
		if i == 0 && !report.Passed && report.Failures[0].Turn == record.SetupTurn && len(checks) > 1 {
			c.sayf("The other checks were not run, since the bot cannot start a game.")
			checks = checks[:1]
			break
		}
	}
	return c.printRehearsalVerdict(bot.Name, len(checks), failed)
}

func (r *rehearseCommand) candidate(c *console) (bot rehearsal.Candidate, err error) {
	programs, err := namedPrograms(cmp.Or(r.Data, "./towpath-data"), []string{r.Bot})
	if err != nil {
		return bot, err
	}
	if bot.Name, err = punter.CheckBot(r.Bot, programs); err != nil {
		return bot, err
	}
	if bot.MoveTime, err = (solver.Request{Options: url.Values{"move-time": {r.MoveTime}}}).Duration("move-time", 0); err != nil {
		return bot, err
	}
	program, isProgram := programs[bot.Name]
	if bot.Quick, bot.Path = r.Quick, program.Path; !isProgram {
		bot.Args = []string{"bot", bot.Name}
		bot.Path, err = os.Executable()
	}
	if program.Persistent {
		c.sayf("note: the judges had no persistent mode, so %s is run in offline mode", bot.Name)
	}
	return bot, err
}

func (r *rehearseCommand) checks() ([]rehearsal.Check, error) {
	for _, name := range r.Check {
		if known := checkNames(); !slices.Contains(known, name) {
			hint := cmp.Or(input.Suggest(name, known), "; the checks are "+strings.Join(known, ", "))
			return nil, input.Errorf(0, "there is no check called %s%s", input.Quote(name), hint)
		}
	}
	return slices.DeleteFunc(rehearsal.Checks(), func(check rehearsal.Check) bool {
		return len(r.Check) > 0 && !slices.Contains(r.Check, check.Name)
	}), nil
}

func (c *console) printRehearsalReport(report rehearsal.Report, replay string, first bool) error {
	if c.json {
		return c.printJSON(struct {
			rehearsal.Report
			Replay string `json:"replay"`
		}{report, replay})
	}
	const row = "%-4s  %-19s  %5s  %9s  %9s  %9s  %7s  %s"
	brief := func(us int64) string { return briefTime(time.Duration(us) * time.Microsecond) }
	size := func(bytes int) string { return humanize.Bytes(uint64(bytes)) }
	if first {
		c.printf(row, "", "check", "moves", "setup", "mean", "slowest", "state", "replay")
		c.printf(row, "", "(limit)", "", brief(report.SetupLimitUS), "", brief(report.MoveLimitUS), size(report.StateLimit), "-")
	}
	verdict := "pass"
	if !report.Passed {
		verdict = "FAIL"
	}
	c.printf(row, verdict, report.Check, fmt.Sprint(report.Moves), brief(report.SetupUS), brief(report.MeanUS), brief(report.WorstUS),
		size(report.LargestState), replay)
	if !report.Passed {
		c.printf("      it meets: %s", report.About)
	}
	for _, finding := range report.Failures {
		when := describeTurn(finding.Turn)
		if finding.Count > 1 {
			when = fmt.Sprintf("%d times, first at %s", finding.Count, when)
		}
		c.printf("      %s: %s%s", when, describeFault(&finding.Fault), indented(finding.Stderr, "      "))
	}
	for _, warning := range report.Warnings {
		c.printf("      warning: %s", warning)
	}
	return nil
}

func (c *console) printRehearsalVerdict(bot string, checks int, failed []string) error {
	switch {
	case c.json:
		verdict := map[string]any{"bot": bot, "checks": checks, "failed": append([]string{}, failed...), "passed": len(failed) == 0}
		if err := c.printJSON(verdict); err != nil {
			return err
		}
	case len(failed) == 0:
		c.printf("%s passed %d of %d checks.", bot, checks, checks)
	default:
		c.printf("%s would fail the judges: it passed %d of %d checks.", bot, checks-len(failed), checks)
	}
	if len(failed) > 0 {
		return errCheckFailed
	}
	return nil
}
