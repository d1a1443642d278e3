package solve

import (
	"cmp"
	"slices"
)

// simplex is a small linear programme that takes new columns between solves:
// choose amounts of them for the most value, using each row at most up to its
// limit. Only its dual values are used, as prices. Any prices give a true bound,
// so rounding errors here can cost time but never the answer.
type simplex struct {
	rows    int
	columns []column
	// basis holds the column that each row of the inverse stands for.
	basis   []column
	inverse []float64
	amounts []float64
	duals   []float64
}

// column lists the rows that it uses, once for each use.
type column struct {
	value float64
	uses  []uint8
}

const tiny = 1e-9

func newSimplex(limits []float64) *simplex {
	rows := len(limits)
	s := &simplex{rows: rows, basis: make([]column, rows), inverse: make([]float64, rows*rows), amounts: limits, duals: make([]float64, rows)}
	for row := range rows {
		// Limits that differ a little keep the pivots from going round in circles.
		s.amounts[row] += 1e-7 * float64(1+row*37%71)
		s.inverse[row*rows+row] = 1
		s.basis[row] = column{uses: []uint8{uint8(row)}}
	}
	s.columns = slices.Clone(s.basis)
	return s
}

// gain is what a column is worth beyond the dual values of its rows.
func (s *simplex) gain(c column) float64 {
	gain := c.value
	for _, row := range c.uses {
		gain -= s.duals[row]
	}
	return gain
}

// value is the worth of the present solution.
func (s *simplex) value() (total float64) {
	for row, c := range s.basis {
		total += c.value * s.amounts[row]
	}
	return total
}

// solve pivots until no column gains more than least, or for a while, and counts its arithmetic.
func (s *simplex) solve(least float64) (work int) {
	for range 4 * s.rows {
		entering, most := -1, least
		for i, c := range s.columns {
			if gain := s.gain(c); gain > most {
				entering, most = i, gain
			}
			work += len(c.uses)
		}
		work += len(s.inverse)
		if entering < 0 || !s.pivot(s.columns[entering], most) {
			break
		}
	}
	// The first columns are the rows' slacks, which stay.
	if added := s.columns[s.rows:]; len(added) > 8*s.rows {
		slices.SortFunc(added, func(a, b column) int { return cmp.Compare(s.gain(b), s.gain(a)) })
		s.columns = s.columns[:5*s.rows]
	}
	return work
}

func (s *simplex) pivot(entering column, gain float64) bool {
	var direction [MaxValves + MaxWorkers]float64
	leaving := -1
	for row := range s.rows {
		for _, used := range entering.uses {
			direction[row] += s.inverse[row*s.rows+int(used)]
		}
		if direction[row] > 1e-7 && (leaving < 0 || s.amounts[row]*direction[leaving] < s.amounts[leaving]*direction[row]) {
			leaving = row
		}
	}
	if leaving < 0 {
		return false
	}
	lead := s.inverse[leaving*s.rows:][:s.rows]
	for i := range lead {
		lead[i] /= direction[leaving]
		s.duals[i] += gain * lead[i]
	}
	s.basis[leaving] = entering
	s.amounts[leaving] /= direction[leaving]
	for row, factor := range direction[:s.rows] {
		if row == leaving || -tiny < factor && factor < tiny {
			continue
		}
		s.amounts[row] = max(0, s.amounts[row]-factor*s.amounts[leaving])
		line := s.inverse[row*s.rows:][:len(lead)]
		for i, value := range lead {
			line[i] -= factor * value
		}
	}
	return true
}
