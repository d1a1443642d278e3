package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestImportThroughAServer(t *testing.T) {
	const game = `{"game":[{"map":"%s.json"},{"claim":{"source":0,"target":1}},{"scores":[{"punter":0,"score":1},{"punter":1,"score":0}]}]}`
	folder := filepath.Join(t.TempDir(), "finals")
	files := map[string]string{
		"here.json": `{"sites":[{"id":0},{"id":1}],"rivers":[{"source":0,"target":1}],"mines":[0]}`,
		"a.json":    fmt.Sprintf(game, "here"), "b.json": fmt.Sprintf(game, "here"),
		"c.json": strings.ReplaceAll(fmt.Sprintf(game, "nowhere"), `"target":1`, `"target":2`),
		"d.json": strings.ReplaceAll(fmt.Sprintf(game, "there"), `"target":1`, `"target":2`),
	}
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var requests []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen, runs, refuse := r.URL.Path+" "+r.FormValue("group"), []string{}, false
		for _, part := range r.MultipartForm.File["file"] {
			file, _ := part.Open()
			text, _ := io.ReadAll(file)
			seen, refuse = seen+fmt.Sprintf(" %s:%.7s", part.Filename, text), bytes.Contains(text, []byte("nowhere"))
			runs = append(runs, fmt.Sprintf(`{"id":"%[1]c","url":"/runs/%[1]c"}`, part.Filename[0]))
		}
		if requests = append(requests, seen); refuse {
			http.Error(w, `{"error":"needs nowhere.json"}`, http.StatusBadRequest)
			return
		}
		fmt.Fprintf(w, `{"runs":[%s]}`, strings.Join(runs, ","))
	}))
	var stdout, stderr bytes.Buffer
	status := run(&console{ctx: t.Context(), stdout: &stdout, stderr: &stderr}, []string{"import", folder, "--server", server.URL})
	server.Close()

	// Games whose map is here go together as logs; the others go alone, as they are.
	want := []string{`/api/runs finals a.json:{"seq": b.json:{"seq":`, `/api/runs finals c.json:{"game"`, `/api/runs finals d.json:{"game"`}
	if !slices.Equal(requests, want) {
		t.Errorf("the requests were %q", requests)
	}
	if status != exitBadInput || strings.Count(stdout.String(), server.URL+"/runs/") != 3 || !strings.Contains(stderr.String(), "c.json: needs nowhere.json") {
		t.Errorf("status %d\n%s%s", status, &stdout, &stderr)
	}
}
