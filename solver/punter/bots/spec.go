package bots

import (
	"slices"
	"strings"

	"towpath/solver/input"
	"towpath/solver/punter/bots/internal/bot"
)

// Spec is a built-in bot with its parameters.
type Spec struct {
	kind   Kind
	values bot.Values
}

// Has reports whether the text names a built-in bot, whatever its parameters.
func Has(text string) bool {
	name, _, _ := strings.Cut(text, ":")
	return slices.Contains(Names(), normal(name))
}

// Parse reads "name" or "name:key=value,…". Its errors are input errors.
func Parse(text string) (Spec, error) {
	name, settings, _ := strings.Cut(text, ":")
	kinds := catalogue()
	found := slices.IndexFunc(kinds, func(kind Kind) bool { return kind.Name == normal(name) })
	if found < 0 {
		return Spec{}, unknownBot(name)
	}
	spec := Spec{kind: kinds[found], values: kinds[found].Defaults()}
	given := map[string]bool{}
	for setting := range strings.SplitSeq(settings, ",") {
		if strings.TrimSpace(setting) == "" {
			continue
		}
		if err := spec.set(setting, given); err != nil {
			return Spec{}, err
		}
	}
	return spec, nil
}

func unknownBot(name string) error {
	if first, rest, found := strings.Cut(name, ","); found && Has(first) && strings.Contains(rest, "=") {
		return input.Errorf(0, "a colon comes before a bot's parameters; did you mean %s?", input.Quote(first+":"+rest))
	}
	hint := input.Suggest(normal(name), Names())
	switch {
	case strings.ContainsAny(name, `/\.`):
		hint = "; a program is given as exec:PATH"
	case hint == "":
		hint = "; the built-in bots are " + strings.Join(Names(), ", ")
	}
	return input.Errorf(0, "there is no bot called %s%s", input.Quote(name), hint)
}

func (s Spec) set(setting string, given map[string]bool) error {
	key, text, hasValue := strings.Cut(setting, "=")
	key, text = normal(key), strings.TrimSpace(text)
	found := slices.IndexFunc(s.kind.Params, func(param Param) bool { return param.Name == key })
	if found < 0 {
		return s.unknownParam(key)
	}
	param := s.kind.Params[found]
	if !hasValue && param.Type == "switch" {
		text = "true"
	}
	value, ok := param.Parse(text)
	switch {
	case given[key]:
		return input.Errorf(0, "%s: %s is given twice", s.kind.Name, key)
	case text == "":
		return input.Errorf(0, "%s: %s needs a value, as in %s=%s", s.kind.Name, key, key, param.Default)
	case !ok:
		return input.Errorf(0, "%s: %s must be %s, not %s", s.kind.Name, key, param.Accepts, input.Quote(text))
	}
	given[key], s.values[key] = true, value
	return nil
}

func (s Spec) unknownParam(key string) error {
	var known []string
	for _, param := range s.kind.Params {
		known = append(known, param.Name)
	}
	hint := input.Suggest(key, known)
	switch {
	case key == "seed":
		hint = "; bots take their seed from the game's"
	case len(known) == 0:
		hint = "; it takes none"
	case hint == "":
		hint = "; it takes " + strings.Join(known, ", ")
	}
	return input.Errorf(0, "%s has no parameter %s%s", s.kind.Name, input.Quote(key), hint)
}

func normal(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
}

// Kind describes the bot.
func (s Spec) Kind() Kind { return s.kind }

// Timed reports whether the bot thinks for a length of time, so that its play depends on the machine.
func (s Spec) Timed() bool { return s.kind.Searches && s.values.Int("iterations") == 0 }

// New makes the bot for one seat of one game. All seats may share the game's seed.
func (s Spec) New(seed uint64) Bot { return s.kind.New(s.values, seed) }

// String spells the bot so that equal bots are spelt alike: defaults are left out.
func (s Spec) String() string {
	var settings []string
	defaults := s.kind.Defaults()
	for _, param := range s.kind.Params {
		if value := s.values[param.Name]; value != defaults[param.Name] {
			settings = append(settings, param.Name+"="+param.Spell(value))
		}
	}
	if len(settings) == 0 {
		return s.kind.Name
	}
	return s.kind.Name + ":" + strings.Join(settings, ",")
}
