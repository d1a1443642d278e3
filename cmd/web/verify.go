package main

import (
	"cmp"
	"encoding/json"
	"fmt"
)

type verifyCommand struct {
	Files []string `arg:"" name:"file" help:"Logs, folders or archives of them, and any maps that they name; - is standard input."`
	mapsFlag
}

func (verifyCommand) Help() string {
	return `Replays each log by the rules and recomputes its result. Exits with 1 if one
disagrees with its record, and with 2 if one cannot be read. A PuntTV game only
names its map, which is looked for among the files and then in --maps.

Examples:
  towpath verify game.jsonl
  towpath verify punttv/games --maps maps`
}

func (v verifyCommand) Run(c *console) error {
	library, err := v.library("")
	if err != nil {
		return err
	}
	set, agreeing := c.gather(v.Files, library), 0
	for r := range set.replay() {
		if r.err != nil {
			set.refuse(r.err)
			continue
		}
		set.remark(r)
		if r.verdict.Disagreement == "" {
			agreeing++
		} else {
			set.disagreeing++
		}
		if err := c.printVerdict(r); err != nil {
			return err
		}
	}
	return set.finish(agreeing, "verified")
}

func (c *console) printVerdict(r replayed) error {
	switch {
	case !c.json && r.verdict.Disagreement != "":
		c.printf("%s: DISAGREES: %s", r.file, r.verdict.Disagreement)
		return nil
	case !c.json:
		c.printf("%s: agrees: %s", r.file, cmp.Or(r.verdict.Summary, "no result yet"))
		return nil
	}
	line, err := json.Marshal(struct {
		File         string `json:"file"`
		Agrees       bool   `json:"agrees"`
		Disagreement string `json:"disagreement,omitempty"`
		Cut          bool   `json:"cut,omitempty"`
	}{r.file, r.verdict.Disagreement == "", r.verdict.Disagreement, r.log.End == nil})
	if err != nil {
		return err
	}
	result := r.verdict.Result
	if result == nil {
		result = map[string]string{"problem": r.log.Start.Problem}
	}
	fields, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return c.printJSON(json.RawMessage(fmt.Sprintf("%s,%s", line[:len(line)-1], fields[1:])))
}
