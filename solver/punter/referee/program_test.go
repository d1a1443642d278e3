//go:build unix

package referee

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"towpath/solver/punter/protocol"
)

// prelude reads its message to the end of input, as one real entry does, and answers a setup.
const prelude = `#!/bin/sh
say() { printf '%d:%s' ${#1} "$1"; }
say '{"me":"scripted"}'
message=$(cat)
case $message in
*'"map"'*) say '{"ready":0,"state":"first"}'; exit;;
*'"stop"'*) echo 'panic: what is a stop?' >&2; exit 101;;
esac
`

const claim = `{"claim":{"punter":0,"source":0,"target":1},"state":1}`

func script(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "punter")
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// patient gives a loaded machine all the time that it may need.
func patient(g Game) Game {
	g.Limits.Move = time.Minute
	return g
}

func TestHabitsOfRealEntries(t *testing.T) {
	t.Setenv("TOWPATH_TOKEN", "secret")
	for name, text := range map[string]string{
		"counted newline":    prelude + "say '" + claim + "\n'",
		"uncounted newlines": prelude + "echo; say '" + claim + "'; echo",
		"flood of stderr":    prelude + "yes chatter | head -c 5000000 >&2; say '" + claim + "'",
		"split frame":        prelude + `printf 5; sleep 0.01; printf '4:{"cl'; sleep 0.01; printf '` + claim[4:] + "'",
		"stays alive":        prelude + "say '" + claim + "'; sleep 600",
		"no #! line":         strings.TrimPrefix(prelude, "#!/bin/sh\n") + "say '" + claim + "'",
		"own folder":         prelude + "test -f punter && say '" + claim + "'",
		"environment":        prelude + `test "$TOWPATH_SEED $TOWPATH_MOVE_TIME $TOWPATH_NOTES $TOWPATH_TOKEN" = '0 60 1 ' && say '` + claim + "'",
	} {
		t.Run(name, func(t *testing.T) {
			result, events := play(t, patient(line(t, 2, Offline(script(t, text)), passer())))
			if step := events.steps[0]; result.Scores[0] != 1 || result.Zombies[0] || step.US == 0 || step.State != 1 || events.setups[0].Name != "scripted" {
				t.Errorf("step %+v, fault %+v", step, events.fatal())
			}
		})
	}
}

func TestALargeStateComesBackUntouched(t *testing.T) {
	const size = 17_000_000
	path := script(t, `#!/bin/sh
printf '10:{"me":"x"}'
cat > message
if grep -q '"map"' message; then cat ready; else mv message prompt; exit 1; fi`)
	state := `[ NaN,1.50e+3, "\u00e9` + strings.Repeat("x", size) + `"]`
	reply := `{"ready":0,"state":` + state + `}`
	if err := os.WriteFile(filepath.Join(filepath.Dir(path), "ready"), protocol.AppendFrame(nil, []byte(reply)), 0o600); err != nil {
		t.Fatal(err)
	}
	_, events := play(t, patient(line(t, 2, Offline(path), passer())))
	prompt, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "prompt"))
	if events.setups[0].State != len(state) || !strings.Contains(string(prompt), `{"state":`+state+`,"move"`) {
		t.Errorf("a state of %d bytes came back in a prompt of %d", events.setups[0].State, len(prompt))
	}
}

func TestProgramsThatFail(t *testing.T) {
	for _, c := range []struct{ name, text, want, stderr string }{
		{"exit", prelude + "echo boom >&2; exit 3", "crash: ended before its reply (exit status 3)", "boom"},
		{"signal", prelude + "kill -9 $$", "crash: ended before its reply (signal: killed)", ""},
		{"chat on stdout", prelude + "echo thinking", `crash: bad frame: expected a length and a colon, found "thinking\n"`, ""},
		{"flood of stdout", prelude + "yes 1234567890", "crash: bad frame: its length has more than 9 digits", ""},
		{"short frame", prelude + "printf '90:{}'", "crash: bad frame: it ends after 2 of its 90 bytes", ""},
		{"no handshake", "#!/bin/sh\nprintf '2:{}'", `crash: expected the handshake {"me":"name"}, found "{}"`, ""},
		{"no interpreter", "#!/bin/sh\r\n", "crash: cannot be started: the interpreter on its #! line is missing", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			result, events := play(t, patient(line(t, 4, Offline(script(t, c.text)), passer())))
			if got := events.fatalFault(); !strings.HasPrefix(got, c.want) || events.fatal().Stderr != c.stderr || result.Turns != 4 {
				t.Errorf("got %q with %q, want %q", got, events.fatal().Stderr, c.want)
			}
		})
	}
}

func TestProgramsThatHang(t *testing.T) {
	const brief = 5 * time.Millisecond
	for _, c := range []struct {
		player Player
		limits Limits
		want   string
	}{
		{Offline(script(t, prelude+"sleep 600")), Limits{Move: brief, Setup: time.Minute, Handshake: time.Minute}, "timeout: no reply within 5ms; that makes 10 timeouts"},
		{Offline(script(t, "#!/bin/sh\nprintf '10:{\"me\":\"x\"}'; sleep 600")), Limits{Setup: brief, Handshake: time.Minute}, "timeout: no reply within 5ms"},
		{Offline(script(t, "#!/bin/sh\nsleep 600")), Limits{Handshake: brief}, "timeout: no handshake within 5ms of starting; is stdout flushed?"},
		{Persistent(script(t, "#!/bin/sh\nsleep 600")), Limits{Handshake: brief}, "timeout: no handshake within 5ms of starting; is stdout flushed?"},
	} {
		g := line(t, 30, c.player, passer())
		g.Limits = c.limits
		if _, events := play(t, g); events.fatalFault() != c.want {
			t.Errorf("got %q, want %q", events.fatalFault(), c.want)
		}
	}
}

func TestCancellingLeavesNoProcess(t *testing.T) {
	forks := "sleep 600 &\n"
	if _, err := exec.LookPath("setsid"); err == nil && runtime.GOOS == "linux" {
		forks += "setsid sh -c 'echo >escaped; exec sleep 600' &\nwhile ! test -f escaped; do sleep 0.01; done\n"
	}
	for name, seat := range map[string]func(string) Player{"offline": func(path string) Player { return Offline(path) }, "persistent": Persistent} {
		t.Run(name, func(t *testing.T) {
			// Every descendant holds the FIFO open, so it ends only when the last has gone.
			path := script(t, "#!/bin/sh\nexec 3>alive\n"+forks+"echo >&3\nwait")
			fifo := filepath.Join(filepath.Dir(path), "alive")
			if err := syscall.Mkfifo(fifo, 0o600); err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithCancel(t.Context())
			gone := make(chan struct{})
			go func() {
				defer close(gone)
				alive, _ := os.Open(fifo)
				_, _ = alive.Read(make([]byte, 1))
				cancel()
				_, _ = io.Copy(io.Discard, alive)
				_ = alive.Close()
			}()
			events := &heard{}
			if _, err := patient(line(t, 2, seat(path), passer())).Play(ctx, events); err != nil || len(events.setups) > 0 {
				t.Errorf("cancelling gave %v and %+v", err, events.setups)
			}
			select {
			case <-gone:
			case <-time.After(time.Minute):
				t.Error("a process is left")
			}
		})
	}
}

func TestNotesBelongToTheirMove(t *testing.T) {
	const think = `echo chatter >&2; echo "@towpath {\"text\":\"move $n\",\"rivers\":[{\"source\":1,\"target\":0,\"value\":2}]}" >&2; say '{"ready":0,"pass":{"punter":0}}'`
	players := map[string]Player{
		"offline": Offline(script(t, prelude+"echo >>count; n=$(($(wc -l <count))); "+think)),
		"persistent": Persistent(script(t, `#!/bin/sh
say() { printf '%d:%s' ${#1} "$1"; }
say '{"me":"x"}'; read -r you; read -r setup; say '{"ready":0}'
for n in 1 2 3; do read -r prompt; `+think+`; done`)),
	}
	for name, player := range players {
		_, events := play(t, patient(line(t, 6, player, passer())))
		if len(events.notes) != 3 {
			t.Fatalf("%s: notes %+v, fault %+v", name, events.notes, events.fatal())
		}
		for i, note := range events.notes {
			if note.Turn != 2*i || note.Text != "move "+string(rune('1'+i)) || len(note.Rivers) != 1 || note.Rivers[0].Value != 2 {
				t.Errorf("%s: note %d is %+v", name, i, note)
			}
		}
	}
}
