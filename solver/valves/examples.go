package valves

import (
	"net/url"

	"towpath/solver"
	"towpath/solver/valves/internal/cave"
)

func examples() []solver.Example {
	small := func() []byte { return cave.Generate(cave.Shape{Valves: 7, Loops: 2, Shortest: 1, Longest: 3}, 3) }
	contest := func() []byte { return cave.Generate(cave.Shape{Valves: 15, Loops: 12, Shortest: 2, Longest: 3}, 1) }
	large := func() []byte { return cave.Generate(cave.Shape{Valves: 32, Loops: 22, Shortest: 2, Longest: 3}, 2) }
	return []solver.Example{
		{Name: "small-cave", Title: "A small cave", Blurb: "Seven valves: few enough to follow every choice.", Text: small},
		{Name: "contest-cave", Title: "A contest cave", Blurb: "Fifteen valves, alone and then with a partner.", Text: contest},
		{
			Name: "large-cave", Title: "Four workers", Blurb: "Thirty-two valves to share out in 24 minutes.", Text: large,
			Options: url.Values{"workers": {"4"}, "minutes": {"24"}},
		},
	}
}
