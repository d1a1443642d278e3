package main

import (
	"bytes"
	"encoding/json"
	"fmt"

	"towpath/logs"
	"towpath/solver"
	"towpath/solver/input"
	"towpath/solver/punter"
	"towpath/solver/punter/formats"
	"towpath/solver/punter/record"
	"towpath/web"
)

type exportCommand struct {
	Log    string `arg:"" help:"A Towpath log, a PuntTV game or a pankdm battle log; - is standard input."`
	Format string `required:"" enum:"punttv,html,prompt,map,jsonl" placeholder:"FORMAT" help:"One of ${enum}."`
	Step   *int   `placeholder:"N" help:"For a prompt: the turn, from 0."`
	Bot    string `placeholder:"BOT" help:"For a prompt: the bot whose state it carries."`
	Framed bool   `help:"For a prompt: add the handshake and the lengths, ready to pipe into the bot."`
	libraryFlags
}

func (exportCommand) Help() string {
	return `Writes to standard output:
  punttv  the contest's format for a finished game, which only names its map
  map     that map
  html    a replay in one file, which needs no server
  jsonl   a Towpath log
  prompt  the offline-mode message for one turn, with the state that BOT holds
          after being fed the recorded game

Examples:
  towpath export game.jsonl --format html > replay.html
  towpath export game.jsonl --format prompt --step 41 --bot exec:./mybot --framed | ./mybot`
}

func (e exportCommand) Run(c *console) error {
	switch isPrompt := e.Format == "prompt"; {
	case isPrompt && (e.Step == nil || e.Bot == ""):
		return input.Errorf(0, "--format prompt needs --step and --bot")
	case !isPrompt && (e.Step != nil || e.Bot != "" || e.Framed):
		return input.Errorf(0, "--step, --bot and --framed go only with --format prompt")
	}
	library, err := e.open()
	if err != nil {
		return err
	}
	log, err := c.readSoundLog(e.Log, catalogue(punter.New(library)))
	if err != nil {
		return err
	}
	switch e.Format {
	case "punttv":
		var game bytes.Buffer
		if err := formats.ExportPuntTV(&game, log); err != nil {
			return inFile(e.Log, err)
		}
		if c.json {
			return c.printJSON(json.RawMessage(game.Bytes()))
		}
		_, err = game.WriteTo(c.stdout)
		return err
	case "html":
		return web.ExportHTML(c.stdout, log)
	case "prompt":
		return e.writePrompt(c, log)
	case "map":
		g, err := record.Read(log)
		if err != nil {
			return inFile(e.Log, err)
		}
		return c.printMap(g.Map)
	}
	_, err = c.stdout.Write(log.Text())
	return err
}

// readSoundLog reads one record, which may share an archive with its map, and refuses it unless it verifies.
func (c *console) readSoundLog(path string, problems solver.Catalogue) (*logs.Log, error) {
	docs, err := c.readerOf(path)()
	if err != nil {
		return nil, err
	}
	set := recordSet{console: c, problems: problems, companions: docs}
	var records []input.Document
	for _, doc := range docs {
		if problems.IsRecord(doc) {
			records = append(records, doc)
		}
	}
	switch {
	case len(records) == 0:
		return nil, inFile(path, notARecord(docs[0]))
	case len(records) > 1:
		return nil, inFile(path, input.Errorf(0, "the archive holds %d logs, and one is needed here", len(records)))
	}
	r := set.replayOne(replayed{file: path, doc: records[0]})
	if r.err != nil {
		return nil, r.err
	}
	if r.verdict.Disagreement != "" {
		return nil, inFile(path, fmt.Errorf("the log disagrees with its record: %s", r.verdict.Disagreement))
	}
	set.remark(r)
	return r.log, nil
}

func (e exportCommand) writePrompt(c *console, log *logs.Log) error {
	programs, err := namedPrograms(e.Data, []string{e.Bot})
	if err != nil {
		return err
	}
	text, warning, err := punter.Prompt(c.ctx, log, *e.Step, e.Bot, programs, e.Framed)
	if err != nil {
		return err
	}
	if warning != "" {
		c.sayf("%s", warning)
	}
	if !e.Framed {
		text = append(text, '\n')
	}
	_, err = c.stdout.Write(text)
	return err
}
