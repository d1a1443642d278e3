package main

import "towpath/solver"

// puzzles lists the problems that `solve` takes.
func puzzles() solver.Catalogue {
	return solver.Catalogue{}
}
