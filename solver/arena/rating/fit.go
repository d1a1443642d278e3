package rating

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// duel is what two players took from each other, in games.
type duel struct {
	a, b      int
	won, lost float64
}

// model is a Bradley-Terry fit: a beats b with probability
// logistic(strength[a] - strength[b]). Each player also has a few virtual wins
// and losses against strength 0, which keep an unbeaten player finite.
type model struct {
	duels []duel
	prior [][2]float64

	curvature      *mat.SymDense
	gradient, step *mat.VecDense
	factor         mat.Cholesky
}

func newModel(players int, duels []duel) *model {
	m := &model{
		duels: duels, prior: make([][2]float64, players), curvature: mat.NewSymDense(players, nil),
		gradient: mat.NewVecDense(players, nil), step: mat.NewVecDense(players, nil),
	}
	for player := range m.prior {
		m.prior[player] = [2]float64{priorGames / 2, priorGames / 2}
	}
	return m
}

// fit moves strength to the likelihood's maximum by Newton's method. No step is
// longer than 1, since the curvature says little about what lies further off.
func (m *model) fit(strength []float64, tolerance float64) {
	const mostSteps = 100
	for range mostSteps {
		m.differentiate(strength)
		if !m.factor.Factorize(m.curvature) {
			return
		}
		_ = m.factor.SolveVecTo(m.step, m.gradient) // It only warns of a poor condition.
		longest := mat.Norm(m.step, math.Inf(1))
		for player := range strength {
			strength[player] += m.step.AtVec(player) / max(1, longest)
		}
		if longest < tolerance {
			return
		}
	}
}

func (m *model) differentiate(strength []float64) {
	m.curvature.Zero()
	n, curvature, gradient := len(strength), m.curvature.RawSymmetric().Data, m.gradient.RawVector().Data
	for player, prior := range m.prior {
		p, games := logistic(strength[player]), prior[0]+prior[1]
		gradient[player], curvature[player*n+player] = prior[0]-games*p, games*p*(1-p)
	}
	for _, d := range m.duels {
		p, games := logistic(strength[d.a]-strength[d.b]), d.won+d.lost
		surprise, information := d.won-games*p, games*p*(1-p)
		gradient[d.a] += surprise
		gradient[d.b] -= surprise
		curvature[d.a*n+d.a] += information
		curvature[d.b*n+d.b] += information
		curvature[d.a*n+d.b] -= information
	}
}

// breakEven returns the strength that would take half its games from these
// players. Unlike their mean, it is not dragged about by one who always loses.
func breakEven(strength []float64) float64 {
	const mostSteps = 100
	level := 0.0
	for range mostSteps {
		excess, slope := 0.0, 0.0
		for _, s := range strength {
			p := logistic(s - level)
			excess, slope = excess+p-0.5, slope+p*(1-p)
		}
		step := max(-1, min(1, excess/slope))
		if level += step; math.Abs(step) < 1e-9 {
			break
		}
	}
	return level
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
