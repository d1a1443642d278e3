package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"towpath/solver/input"
)

// mistypedCommand catches what kong would hand to a default command as an argument.
func mistypedCommand(node *kong.Node, args []string) error {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") || len(node.Children) == 0 {
		return nil
	}
	var names []string
	for _, child := range node.Children {
		names = append(names, child.Name)
	}
	if at := slices.Index(names, args[0]); at >= 0 {
		return mistypedCommand(node.Children[at], args[1:])
	}
	if suggestion := input.Suggest(args[0], names); suggestion != "" || node.Parent == nil {
		return input.Errorf(0, "there is no command %s%s", input.Quote(args[0]), suggestion)
	}
	return nil
}
