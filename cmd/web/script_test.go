package main

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"towpath": main})
}

// TestScripts runs the commands as a user would, from testdata/scripts.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			env.Setenv("TOWPATH_CORPUS", os.Getenv("TOWPATH_CORPUS"))
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "corpus" {
				return false, os.ErrInvalid
			}
			return os.Getenv("TOWPATH_CORPUS") != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
	})
}

// expectStatus is the script command `status N PROGRAM ARG…`.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	want := "exit status " + args[0]
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != want {
		ts.Fatalf("got %v, want %s", err, want)
	}
}
