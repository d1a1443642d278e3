package web

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"towpath/solver"
	"towpath/solver/input"
)

// uploadFields are the fields of an upload that the dashboard reads itself.
var uploadFields = []string{"example", "group", "guided", "map", "method"}

// settleFields spells a field such as no-unfold as its problem does, and
// refuses one that no problem knows, since ignoring it would answer another question.
func (s *server) settleFields(options url.Values) error {
	known := slices.Clone(uploadFields)
	for _, problem := range s.Problems {
		known = append(known, problem.Info().OptionNames()...)
	}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if slices.Contains(known, name) {
			continue
		}
		positive, negated := strings.CutPrefix(name, "no-")
		if !negated || !slices.Contains(known, positive) {
			return input.Errorf(0, "there is no field called %s%s", input.Quote(name), input.Suggest(name, known))
		}
		off, err := solver.Request{Options: options}.Bool(name)
		if err != nil {
			return err
		}
		if options.Del(name); off {
			options.Set(positive, "false")
		}
	}
	return nil
}

// refuseOthersFields refuses a parameter of one puzzle that was sent with another problem's input.
func (s *server) refuseOthersFields(info solver.Info, options url.Values) error {
	for _, other := range s.Problems {
		for _, field := range other.Info().Fields {
			if options.Get(field.Name) != "" && !slices.Contains(info.OptionNames(), field.Name) {
				return input.Errorf(0, "%s does not apply to %s", field.Name, info.Accepts)
			}
		}
	}
	return nil
}

// merged returns the options of base, with those of over in their place.
func merged(base, over url.Values) url.Values {
	options := url.Values{}
	maps.Copy(options, base)
	maps.Copy(options, over)
	return options
}
