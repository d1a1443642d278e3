package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"towpath/logs"
	"towpath/logs/store"
	"towpath/solver/input"
)

// replays is where a rehearsal's logs go: a folder, and a data folder or a dashboard.
type replays struct {
	folder    string
	store     *store.Store
	dashboard *remote
}

func (r *rehearseCommand) openReplays() (to replays, err error) {
	to.folder = r.Logs
	switch {
	case r.Server != "":
		to.dashboard, err = dataFlags{Server: r.Server, Token: r.Token}.remote()
	case r.Data != "":
		to.store, err = openData(r.Data)
	case r.Logs == "":
		to.folder = "towpath-rehearsal"
	}
	if err == nil && to.folder != "" {
		if err = input.AsError(os.MkdirAll(to.folder, 0o750)); err != nil {
			to.close()
		}
	}
	return to, err
}

func (to replays) close() {
	if to.store != nil {
		_ = to.store.Close()
	}
}

// keep saves a log and says where to find it. A link opens at the step.
func (to replays) keep(ctx context.Context, check string, log []byte, step int) (where string, err error) {
	name := check + ".jsonl"
	if to.folder != "" {
		where = filepath.Join(to.folder, name)
		if err := store.WriteBytes(where, log); err != nil {
			return "-", err
		}
	}
	var link string
	switch {
	case to.dashboard != nil:
		link, err = to.upload(ctx, name, log)
	case to.store != nil:
		link, err = to.put(log)
	default:
		return where, nil
	}
	if err != nil {
		return "-", err
	}
	if step > 0 {
		link += fmt.Sprintf("?step=%d", step)
	}
	return link, nil
}

func (to replays) upload(ctx context.Context, name string, log []byte) (string, error) {
	var answer struct{ Runs []struct{ URL string } }
	if err := to.dashboard.postForm(ctx, "/api/runs", nil, []upload{{"file", name, log}}, &answer); err != nil {
		return "", err
	}
	if len(answer.Runs) == 0 {
		return "", errors.New("the dashboard stored no run")
	}
	return to.dashboard.url(answer.Runs[0].URL), nil
}

func (to replays) put(text []byte) (string, error) {
	log, err := logs.Parse(text)
	if err != nil {
		return "", err
	}
	runs, err := to.store.Import(store.Origin{}, log)
	if err != nil {
		return "", err
	}
	return "/runs/" + runs[0].ID, nil
}
