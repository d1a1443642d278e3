package web

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"towpath/logs/store"
	"towpath/solver"
	"towpath/solver/input"
	"towpath/solver/punter/formats"
	"towpath/solver/punter/maps"
	"towpath/web/internal/pages"
)

const mostRemarks = 8

// created is the answer to a request that starts runs.
type created struct {
	Runs []runJSON `json:"runs"`
	// Next is the page that shows them.
	Next string `json:"next"`
	// Remarks say what was skipped in reading the files, where no run records that.
	Remarks []string `json:"remarks,omitempty"`
}

// intake is an upload that has been checked whole, so that storing it cannot stop halfway for its content.
type intake struct {
	specs   []solver.Spec
	records []store.Finished
	maps    []namedMap
}

type namedMap struct {
	name  string
	board *maps.Map
}

func (s *server) createRuns(c echo.Context) error {
	answer, err := through(c.Request().Context(), s.uploads, func() (created, error) {
		up, err := readUpload(c)
		if err == nil {
			err = s.settleFields(up.options)
		}
		if err == nil {
			err = s.addNamedInput(&up)
		}
		if err != nil {
			return created{}, err
		}
		return s.accept(c, up)
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, answer)
}

// addNamedInput supplies the input of an upload that names an example or a map instead of bringing a file.
func (s *server) addNamedInput(up *upload) error {
	switch {
	case len(up.docs) > 0:
		return nil
	case up.options.Has("example"):
		problem, name, _ := strings.Cut(up.options.Get("example"), "/")
		_, request, err := s.example(problem, name)
		for key, values := range request.Options {
			if !up.options.Has(key) {
				up.options[key] = values
			}
		}
		up.docs = []input.Document{request.Doc}
		return err
	case up.options.Has("map"):
		board, err := s.Punter.Maps.Named(up.options.Get("map"))
		if err == nil {
			name, _, _ := strings.Cut(up.options.Get("map"), "@")
			up.docs = []input.Document{{Name: name + ".json", Text: board.JSON()}}
		}
		return err
	}
	return input.Errorf(0, `there is no input; send a puzzle input, a map or a log as the field "file"`)
}

func (s *server) accept(c echo.Context, up upload) (created, error) {
	origin := store.Origin{Set: store.NewID(), Group: strings.TrimSpace(up.options.Get("group"))}
	// From the home page, a map leads to the match form and a pile of games becomes a group to rank.
	guided := up.options.Has("guided")
	up.companions = slices.DeleteFunc(slices.Clone(up.docs), s.Problems.IsRecord)
	records := len(up.docs) - len(up.companions)
	if guided && records > 1 && origin.Group == "" {
		origin.Group = "Upload of " + time.Now().Format("2 Jan 2006, 15.04.05")
	}

	var in intake
	for _, doc := range up.docs {
		if err := s.check(c.Request().Context(), &in, doc, up, origin, !guided && records == 0); err != nil {
			if len(up.docs) > 1 {
				err = inFile(doc.Name, err)
			}
			return created{}, err
		}
	}
	if len(in.specs)+len(in.records)+len(in.maps) == 0 {
		return created{}, input.Errorf(0, "none of these files holds a game")
	}
	runs, mapName, err := s.keep(in, origin, !up.options.Has("map") && !up.options.Has("example"))
	answer := created{Runs: s.describe(c, runs...)}
	for _, doc := range up.docs {
		if len(answer.Remarks) < mostRemarks && (maps.Recognises(doc) || s.Problems.IsRecord(doc)) {
			answer.Remarks = append(answer.Remarks, doc.Skipped...)
		}
	}
	switch {
	case len(runs) == 0 && len(in.maps) == 1:
		answer.Next = pages.MatchPath(mapName)
	case len(runs) == 0:
		answer.Next = "/maps"
	case len(up.docs)-len(in.maps) > 1:
		answer.Next = "/runs?set=" + origin.Set
	default:
		answer.Next = pages.RunPath(runs[0]) + "?play"
	}
	return answer, err
}

// check adds one document to the intake.
func (s *server) check(ctx context.Context, in *intake, doc input.Document, up upload, origin store.Origin, playMaps bool) error {
	if s.Problems.IsRecord(doc) {
		return s.checkRecord(ctx, in, doc, up, origin)
	}
	if maps.Recognises(doc) {
		board, err := s.Punter.Maps.Parse(doc)
		in.maps = append(in.maps, namedMap{doc.Name, board})
		if err != nil || !playMaps {
			return err
		}
	}
	problem, err := s.Problems.Recognise(doc)
	if err == nil && len(up.docs) == 1 {
		err = s.refuseOthersFields(problem.Info(), up.options)
	}
	if err != nil {
		return err
	}
	specs, err := s.prepare(problem, doc, up.options)
	in.specs = append(in.specs, specs...)
	return err
}

func (s *server) checkRecord(ctx context.Context, in *intake, doc input.Document, up upload, origin store.Origin) error {
	log, err := s.Problems.ReadRecord(doc, up.companions)
	if errors.Is(err, formats.ErrNoGame) && len(up.docs) > 1 {
		// A folder of games has its index files among them.
		return nil
	}
	if err != nil {
		return err
	}
	verdict, err := s.Problems.Verify(ctx, log)
	if err != nil {
		return err
	}
	if verdict.Disagreement != "" {
		return input.Errorf(0, "this log disagrees with the rules: %s", verdict.Disagreement)
	}
	packed, err := store.Pack(log, origin)
	in.records = append(in.records, packed)
	return err
}

// prepare lets the options name the roster's programs, and no others.
func (s *server) prepare(problem solver.Problem, doc input.Document, options url.Values) ([]solver.Spec, error) {
	programs, err := s.Roster.Programs()
	if err != nil {
		return nil, err
	}
	if label := options.Get("method"); label != "" {
		methods := problem.Info().Methods
		at := slices.IndexFunc(methods, func(method solver.Method) bool { return method.Label == label })
		if at < 0 {
			return nil, input.Errorf(0, "%s has no method called %s", problem.Info().Label, input.Quote(label))
		}
		options = merged(options, methods[at].Options)
	}
	return problem.Prepare(solver.Request{Doc: doc, Options: options, Programs: programs})
}

// keep stores an intake. The queue goes first, as it alone may refuse.
func (s *server) keep(in intake, origin store.Origin, saveMaps bool) (runs []store.Run, mapName string, err error) {
	if len(in.specs) > 0 {
		if runs, err = s.Queue.Submit(in.specs, store.Origin{Set: origin.Set}); err != nil {
			return nil, "", err
		}
	}
	for _, uploaded := range in.maps {
		if !saveMaps {
			break
		}
		entry, err := s.Punter.Maps.Save(uploaded.name, uploaded.board)
		if err != nil {
			return runs, "", err
		}
		mapName = entry.Name
	}
	stored, err := s.keepRecords(in.records, origin.Group)
	return append(runs, stored...), mapName, err
}

// keepRecords returns a run for each record: a new one, or the same game if its group has that already.
func (s *server) keepRecords(records []store.Finished, group string) ([]store.Run, error) {
	twins, err := s.Store.Twins(group)
	if err != nil {
		return nil, err
	}
	var fresh []store.Finished
	ids := make([]string, len(records))
	for i, record := range records {
		var existed bool
		if ids[i], existed = twins.Of(record.Run); !existed {
			ids[i], fresh = record.Run.ID, append(fresh, record)
		}
	}
	if len(fresh) > 0 {
		_, err = s.Store.Put(fresh...)
	}
	runs := make([]store.Run, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		runs[i], err = s.Store.Get(ids[i])
	}
	return runs, err
}
