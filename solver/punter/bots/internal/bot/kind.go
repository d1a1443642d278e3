package bot

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Kind describes a built-in bot, and makes one.
type Kind struct {
	Name string `json:"name"`
	// Summary is one line for lists, and About a paragraph on how the bot plays.
	Summary string `json:"summary"`
	About   string `json:"about"`
	// Searches is true of a bot that thinks until its clock runs out, unless it is given iterations.
	Searches bool    `json:"searches"`
	Params   []Param `json:"params"`
	// New is given a value for each of Params.
	New func(values Values, seed uint64) Bot `json:"-"`
}

// Param describes a parameter of a bot.
type Param struct {
	Name string `json:"name"`
	// Type is "integer", "number", "switch" or "duration".
	Type string `json:"type"`
	// Default is spelt as a user would, and Accepts says in words what else may be given.
	Default string `json:"default"`
	Accepts string `json:"accepts"`
	Help    string `json:"help"`

	low, high float64
}

// Integer describes a whole number from low to high.
func Integer(name string, fallback, low, high int, help string) Param {
	accepts := fmt.Sprintf("a whole number from %d to %d", low, high)
	return Param{name, "integer", strconv.Itoa(fallback), accepts, help, float64(low), float64(high)}
}

// Number describes a number from low to high.
func Number(name string, fallback, low, high float64, help string) Param {
	accepts := fmt.Sprintf("a number from %s to %s", spell(low), spell(high))
	return Param{name, "number", spell(fallback), accepts, help, low, high}
}

// Switch describes a parameter that is true or false.
func Switch(name string, fallback bool, help string) Param {
	return Param{name, "switch", strconv.FormatBool(fallback), "true or false", help, 0, 1}
}

// Duration describes a length of time of up to an hour.
func Duration(name string, fallback time.Duration, help string) Param {
	return Param{name, "duration", fallback.String(), "a length of time such as 250ms, up to 1h", help, 0, float64(time.Hour)}
}

// Parse reads a value of the parameter, and reports whether it is acceptable.
func (p Param) Parse(text string) (value float64, ok bool) {
	value, err := strconv.ParseFloat(text, 64)
	switch p.Type {
	case "integer":
		ok = err == nil && value == math.Trunc(value)
	case "number":
		ok = err == nil
	case "switch":
		switch strings.ToLower(text) {
		case "true", "yes", "on", "1":
			return 1, true
		case "false", "no", "off", "0":
			return 0, true
		}
	case "duration":
		if err == nil {
			text += "s"
		}
		length, err := time.ParseDuration(text)
		value, ok = float64(length), err == nil
	}
	return value, ok && value >= p.low && value <= p.high
}

// Spell is the inverse of Parse.
func (p Param) Spell(value float64) string {
	switch p.Type {
	case "switch":
		return strconv.FormatBool(value != 0)
	case "duration":
		return strings.Replace(time.Duration(value).String(), "µ", "u", 1)
	}
	return spell(value)
}

func spell(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// Values holds a bot's parameters by name. A number is read by indexing.
type Values map[string]float64

// Defaults returns the values that a bot has when none is given.
func (k Kind) Defaults() Values {
	values := make(Values, len(k.Params))
	for _, param := range k.Params {
		values[param.Name], _ = param.Parse(param.Default)
	}
	return values
}

// Int returns an integer parameter.
func (v Values) Int(name string) int { return int(v[name]) }

// On returns a switch.
func (v Values) On(name string) bool { return v[name] != 0 }

// Duration returns a length of time.
func (v Values) Duration(name string) time.Duration { return time.Duration(v[name]) }
