package punter

import (
	"context"

	"towpath/logs"
	"towpath/solver"
	"towpath/solver/punter/record"
)

// Verify implements solver.Problem.
func (Problem) Verify(_ context.Context, log *logs.Log) (solver.Verdict, error) {
	return record.Check(log)
}
