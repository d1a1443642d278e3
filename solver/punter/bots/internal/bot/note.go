package bot

import (
	"fmt"
	"math"
)

// Note is a bot's reasoning about one move. Its methods do nothing on a nil
// Note, and drop values that JSON cannot hold.
type Note struct {
	Text    string
	Numbers map[string]float64
	// Rivers and Sites hold values by river and site number, the bot's favourite first.
	Rivers, Sites []Value
	// Plan lists the rivers that the bot means to take.
	Plan []int32
}

// Value is what a bot makes of a river or a site.
type Value struct {
	Of    int32
	Value float64
	Label string
}

// Say adds a line of text.
func (n *Note) Say(format string, args ...any) {
	if n == nil {
		return
	}
	if n.Text != "" {
		n.Text += "\n"
	}
	n.Text += fmt.Sprintf(format, args...)
}

// Number sets a named number.
func (n *Note) Number(name string, value float64) {
	if n == nil || !finite(value) {
		return
	}
	if n.Numbers == nil {
		n.Numbers = map[string]float64{}
	}
	n.Numbers[name] = value
}

// River puts a value on a river.
func (n *Note) River(river int32, value float64, label string) {
	if n != nil && finite(value) {
		n.Rivers = append(n.Rivers, Value{river, value, label})
	}
}

// Site puts a value on a site.
func (n *Note) Site(site int32, value float64, label string) {
	if n != nil && finite(value) {
		n.Sites = append(n.Sites, Value{site, value, label})
	}
}

// Intend adds rivers to the plan.
func (n *Note) Intend(rivers ...int32) {
	if n != nil {
		n.Plan = append(n.Plan, rivers...)
	}
}

// Empty reports whether the bot said nothing.
func (n *Note) Empty() bool {
	return n == nil || n.Text == "" && len(n.Numbers)+len(n.Rivers)+len(n.Sites)+len(n.Plan) == 0
}

func finite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }
