package punter

import (
	"towpath/logs"
	"towpath/solver"
	"towpath/solver/punter/record"
)

// Verify implements solver.Problem.
func (Problem) Verify(log *logs.Log) (solver.Verdict, error) { return record.Check(log) }
