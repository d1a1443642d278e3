package main

import (
	"errors"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"towpath/logs/store"
	"towpath/solver/input"
	"towpath/solver/punter/formats"
)

type importCommand struct {
	Paths []string `arg:"" name:"path" help:"Logs, folders or archives of them, and any maps that they name; - is standard input."`
	Group string   `placeholder:"NAME" help:"Put the games in this group, to rank them together (default: the name of the folder, if one is given)."`
	mapsFlag
	dataFlags
}

func (importCommand) Help() string {
	return `Stores each log as a run, once it has been replayed and agrees with its record.
A file that fails is named and left out, and the others are stored. While a
dashboard holds the data folder, import through it with --server.

Examples:
  towpath import game.jsonl
  towpath import punttv/games/full3 --maps maps --server http://127.0.0.1:8080`
}

// destination is where imported runs go. It may hold some back until flush.
type destination interface {
	// findsMaps reports whether to add a game, without a log, when its map is missing here.
	findsMaps() bool
	add(r replayed, group string) error
	flush() error
}

func (i importCommand) Run(c *console) (err error) {
	const longestGroup = 100
	if i.Group = strings.TrimSpace(i.Group); utf8.RuneCountInString(i.Group) > longestGroup {
		return input.Errorf(0, "--group may have up to %d characters", longestGroup)
	}
	client, err := i.remote()
	if err != nil {
		return err
	}
	library, err := i.library("")
	if err != nil {
		return err
	}
	if client != nil {
		job := &importJob{recordSet: c.gather(i.Paths, library), group: i.Group}
		return job.run(&serverImport{importJob: job, client: client})
	}
	data, err := openData(i.Data)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, data.Close()) }()
	if library, err = i.library(data.MapsDir()); err != nil {
		return err
	}
	job := &importJob{recordSet: c.gather(i.Paths, library), group: i.Group}
	return job.run(&folderImport{importJob: job, data: data, library: library, earlier: map[string]store.Twins{}})
}

type importJob struct {
	*recordSet
	group    string
	imported int
}

func (j *importJob) run(to destination) error {
	for r := range j.replay() {
		switch _, needsMap := errors.AsType[*formats.MissingMapError](r.err); {
		case r.err != nil && (!needsMap || !to.findsMaps()):
			j.refuse(r.err)
			continue
		case r.verdict.Disagreement != "":
			j.disagreeing++
			j.sayf("towpath: %s: not imported, because it disagrees with its record: %s", r.file, r.verdict.Disagreement)
			continue
		case r.err == nil:
			j.remark(r)
		}
		if err := to.add(r, j.groupOf(r)); err != nil {
			return err
		}
	}
	if err := to.flush(); err != nil {
		return err
	}
	return j.finish(j.imported, "imported")
}

func (j *importJob) groupOf(r replayed) string {
	if j.group != "" || r.folder == "" {
		return j.group
	}
	folder, err := filepath.Abs(r.folder)
	if err != nil {
		folder = r.folder
	}
	return filepath.Base(folder)
}

// storedRun is the line that import prints for a run.
type storedRun struct {
	File  string `json:"file"`
	ID    string `json:"id"`
	URL   string `json:"url"`
	Group string `json:"group,omitempty"`
	// Existed is set if an earlier import had stored the game in its group.
	Existed bool `json:"existed,omitempty"`
}

func (j *importJob) report(run storedRun) error {
	j.imported++
	switch {
	case j.json:
		return j.printJSON(run)
	case run.Existed:
		j.printf("%s  %s (there already)", run.URL, run.File)
	default:
		j.printf("%s  %s", run.URL, run.File)
	}
	return nil
}
