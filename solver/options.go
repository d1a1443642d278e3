package solver

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"towpath/solver/input"
)

// Option returns the named option, or "" if it is absent or blank.
func (r Request) Option(name string) string {
	return strings.TrimSpace(r.Options.Get(name))
}

// Int returns a whole-number option that must lie from low to high.
func (r Request) Int(name string, fallback, low, high int) (int, error) {
	text := r.Option(name)
	if text == "" {
		return fallback, nil
	}
	value, err := strconv.Atoi(text)
	if err != nil || value < low || value > high {
		return 0, input.Errorf(0, "%s must be a whole number from %d to %d, not %q", name, low, high, text)
	}
	return value, nil
}

// Bool returns a switch, as a command line or a form would spell it.
func (r Request) Bool(name string) (bool, error) {
	switch text := strings.ToLower(r.Option(name)); text {
	case "", "0", "false", "no", "off":
		return false, nil
	case "1", "true", "yes", "on":
		return true, nil
	default:
		return false, input.Errorf(0, "%s must be true or false, not %q", name, text)
	}
}

// Duration returns a positive length of time, such as 250ms. A bare number is seconds.
func (r Request) Duration(name string, fallback time.Duration) (time.Duration, error) {
	text := r.Option(name)
	if text == "" {
		return fallback, nil
	}
	value, err := time.ParseDuration(text)
	if err != nil {
		value, err = time.ParseDuration(text + "s")
	}
	if err != nil || value <= 0 {
		return 0, input.Errorf(0, "%s must be a length of time such as 250ms or 10s, not %q", name, text)
	}
	return value, nil
}

// Choice returns an option that must be one of choices. The first is the default.
func (r Request) Choice(name string, choices ...string) (string, error) {
	text := r.Option(name)
	for _, choice := range choices {
		if text == "" || strings.EqualFold(text, choice) {
			return choice, nil
		}
	}
	return "", input.Errorf(0, "%s must be one of %s, not %q%s", name, strings.Join(choices, ", "), text, input.Suggest(text, choices))
}

// Seed returns the seed option, or a fresh seed short enough to type again.
func (r Request) Seed() (uint64, error) {
	text := r.Option("seed")
	if text == "" {
		return uint64(rand.Uint32()), nil
	}
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, input.Errorf(0, "seed must be a whole number from 0 to %d, not %q", uint64(math.MaxUint64), text)
	}
	return seed, nil
}
