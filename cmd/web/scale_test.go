//go:build linux

package main_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"
)

// BenchmarkStoredGames asks a freshly started dashboard about a large tournament.
// The first answer and the later ones are timed apart. Playing the games takes
// about a minute, so TOWPATH_BENCH_DATA may name a folder in which to keep them.
func BenchmarkStoredGames(b *testing.B) {
	folder := cmp.Or(os.Getenv("TOWPATH_BENCH_DATA"), b.TempDir())
	for _, games := range []string{"10000", "100000"} {
		b.Run(games, func(b *testing.B) {
			data := filepath.Join(folder, games)
			if _, err := os.Stat(data); err != nil {
				output(b, "arena", "--data", data, "--games", games, "--seed", "1", "--map", "pond:2", "--map", "snowflake:4", "--map", "honeycomb:4",
					"--bot", "chaos", "--bot", "chaos", "--bot", "fast-greedy", "--bot", "fast-greedy", "--bot", "greedy-options", "--bot", "bridges-vertices")
			}
			began := time.Now()
			d := serve(b, data)
			milliseconds := func(times int) float64 { return time.Since(began).Seconds() * 1000 / float64(times) }
			b.ReportMetric(milliseconds(1), "start-ms")
			id := decode[struct{ Tournaments []struct{ ID string } }](d.get("/api/tournaments")).Tournaments[0].ID
			for _, page := range [][2]string{
				{"leaderboard", "/arena/" + id}, {"runs", "/runs"}, {"runs-of-bot", "/runs?bot=bridges-vertices&map=pond"},
				{"games", "/api/tournaments/" + id + "/games?bot=chaos"}, {"duel", "/api/tournaments/" + id + "/duel?a=chaos&b=chaos%232"},
			} {
				began = time.Now()
				d.get(page[1])
				b.ReportMetric(milliseconds(1), page[0]+"-first-ms")
				began = time.Now()
				for range b.N {
					d.get(page[1])
				}
				b.ReportMetric(milliseconds(b.N), page[0]+"-ms")
			}
			d.get("/api/tournaments/" + id + "/games.csv")
			status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", d.Process.Pid)))
			b.ReportMetric(must(strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64))/1000, "peak-MB")
			b.ReportMetric(0, "ns/op")
			d.interrupt()
		})
	}
}
