// Package bots is the catalogue of the built-in Lambda Punter bots, which docs/bots.md describes.
package bots

import (
	"encoding/json"
	"slices"
	"sync"

	"towpath/solver/punter/bots/internal/bot"
	"towpath/solver/punter/bots/internal/classic"
	"towpath/solver/punter/bots/internal/pilot"
)

type (
	// Bot plays one seat of one game.
	Bot = bot.Bot
	// Position is what a bot is shown.
	Position = bot.Position
	// Note is a bot's reasoning about one move.
	Note = bot.Note
	// Value is what a bot makes of a river or a site.
	Value = bot.Value
	// Kind describes a built-in bot.
	Kind = bot.Kind
	// Param describes a parameter of a bot.
	Param = bot.Param
)

// catalogue is built once and never changed: a tournament parses thousands of bots a second.
var catalogue = sync.OnceValue(func() []Kind { return append(classic.Kinds(), pilot.Kind()) })

// Kinds lists the built-in bots, the simplest first. The caller must not change their Params.
func Kinds() []Kind { return slices.Clone(catalogue()) }

// Names lists the names of the built-in bots.
func Names() []string {
	var names []string
	for _, kind := range catalogue() {
		names = append(names, kind.Name)
	}
	return names
}

// Save returns what a bot must carry from one process to the next, beyond the
// map and the moves. It is nil for a bot that needs nothing.
func Save(b Bot) json.RawMessage {
	if keeper, ok := b.(bot.Rememberer); ok {
		return keeper.Save()
	}
	return nil
}

// Restore gives a new bot what Save returned.
func Restore(b Bot, memory json.RawMessage) error {
	if keeper, ok := b.(bot.Rememberer); ok && len(memory) > 0 && string(memory) != "null" {
		return keeper.Restore(memory)
	}
	return nil
}
