package main

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"towpath/solver"
	"towpath/solver/arena/roster"
	"towpath/solver/input"
	"towpath/solver/punter"
	"towpath/solver/punter/maps"
)

// ruleFlags are the extensions of Lambda Punter.
type ruleFlags struct {
	Futures  bool `help:"Let punters bet on joining a mine to a site."`
	Splurges bool `help:"Let punters save turns, and take several rivers at once."`
	Options  bool `help:"Let punters buy a share in a rival's river."`
}

// options spells the extensions that are on as a request does.
func (f ruleFlags) options() url.Values {
	options := url.Values{}
	for name, on := range map[string]bool{"futures": f.Futures, "splurges": f.Splurges, "options": f.Options} {
		if on {
			options.Set(name, "true")
		}
	}
	return options
}

// readMap reads a MAP argument: a file, or else a name in the library.
func (c *console) readMap(arg string, library *maps.Library) (m *maps.Map, name string, err error) {
	info, err := os.Stat(arg)
	if isFile := arg == "-" || err == nil && !info.IsDir(); !isFile && !strings.ContainsAny(arg, `/\`) {
		if m, err = library.Named(arg); err == nil || filepath.Ext(arg) == "" {
			return m, input.Document{Name: arg}.Stem(), err
		}
	}
	doc, err := c.readDocument(arg)
	if err != nil {
		return nil, "", err
	}
	m, err = library.Parse(doc)
	return m, doc.Stem(), inFile(arg, err)
}

// namedPrograms returns the external bots that a command may run: the roster
// of a data folder, and each exec:PATH and persistent:PATH among names, which
// must come from the command line.
func namedPrograms(dataDir string, names []string) (map[string]solver.Program, error) {
	programs, err := roster.Open(dataDir, punter.ReservedNames()).Programs()
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		name = strings.TrimSpace(name)
		path, offline := strings.CutPrefix(name, punter.OfflinePrefix)
		persistent := false
		if !offline {
			path, persistent = strings.CutPrefix(name, punter.PersistentPrefix)
		}
		if !offline && !persistent {
			continue
		}
		if path, err = findExecutable(path); err != nil {
			return nil, input.Errorf(0, "%s: %v", name, err)
		}
		programs[name] = solver.Program{Path: path, Persistent: persistent}
	}
	return programs, nil
}

// findExecutable takes a file, a folder that holds a file called punter as the
// contest's entries did, or a command on the PATH.
func findExecutable(path string) (string, error) {
	if path == "" {
		return "", errors.New("a program's path must follow the colon")
	}
	// A shell leaves a tilde after a colon alone.
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, _ := os.UserHomeDir()
		path = filepath.Join(cmp.Or(home, "~"), rest)
	}
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		path = filepath.Join(path, "punter")
		if info, err = os.Stat(path); err != nil || info.IsDir() {
			return "", errors.New("that is a folder with no program called punter in it")
		}
	}
	if pathErr, failed := errors.AsType[*fs.PathError](err); failed {
		if onPath, err := exec.LookPath(path); err == nil {
			return filepath.Abs(onPath)
		}
		if strings.Contains(path, " ") {
			return "", errors.New("no such file; a bot gets no arguments, so put the command in a script")
		}
		return "", pathErr.Err
	}
	if runtime.GOOS != "windows" && info.Mode()&0o111 == 0 {
		return "", errors.New("the file is not executable; run chmod +x on it")
	}
	return filepath.Abs(path)
}
