package browsertests

import (
	"testing"

	"github.com/chromedp/chromedp"

	"towpath/web/internal/testserver"
)

func TestMethodsAreComparedWithOneClick(t *testing.T) {
	d, p := start(t, testserver.Options{})
	run := d.Run("part=1", d.Example("valves"))
	p.open("/runs/" + run.ID + "?tab=methods")
	p.press("Compare all methods")
	p.see(".methods", "(optimal\\s+"+answerOf(t, run)+"[^]*){3}")
	p.until(`$("#chart-closing canvas") && $("#chart-states canvas")`)
	p.accessible()
	p.click("tr:nth-child(2) a")
	p.press("Search")
	p.click("#tab-search")
	p.see("#panel-search", "Hits[^]*Misses")
}

func TestAValvesPlanIsChecked(t *testing.T) {
	d, p := start(t, testserver.Options{})
	cave := "Valve AA has flow rate=0; tunnels lead to valves BB, CC\n" +
		"Valve BB has flow rate=1; tunnel leads to valve AA\nValve CC has flow rate=10; tunnel leads to valve AA\n"
	p.open("/runs/" + d.Run("minutes=10", testserver.File{Name: "cave.txt", Text: []byte(cave)}).ID + "?tab=check")
	p.set("[name=plan]", "bb cc")
	p.press("Check my plan")
	// CC then BB earns 80 + 5, and the other way round 8 + 50.
	p.see(".review", "BB[^]*27")
	p.see(".headline", `^58[^]*suboptimal\s+The optimum is 85`)
	p.until(`$("[name=plan]").value === "bb cc"`)
}

func TestABurrowPlanIsPlayedByClicking(t *testing.T) {
	d, p := start(t, testserver.Options{})
	burrow := "#############\n#...........#\n###B#A#C#D###\n  #A#B#C#D#\n  #########\n"
	p.open("/runs/" + d.Run("unfold=false", testserver.File{Name: "burrow.txt", Text: []byte(burrow)}).ID + "?tab=check")
	p.run()
	for _, cell := range [][2]float64{{2, 5}, {1, 6}, {2, 3}, {1, 5}} {
		p.do(chromedp.MouseClickXY(p.onBoard(cell[1], cell[0], [4]float64{-0.3, -0.3, 12.3, 4.7}, 36)))
	}
	p.until(`$("[name=plan]").value === "2,5 -> 1,6\n2,3 -> 1,5"`)
	p.press("Check my plan")
	p.see(".review", "Move 2[^]*above a room")
	p.at(1)
}
