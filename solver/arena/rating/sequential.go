package rating

import "math"

// Verdict is the outcome of a sequential test, from the first player's side.
type Verdict string

// The verdicts.
const (
	Undecided Verdict = "undecided"
	Better    Verdict = "better"
	Worse     Verdict = "worse"
	Same      Verdict = "same"
)

// Test is a sequential test of one player against another. It runs two of
// Wald's probability ratio tests side by side, "equal" against "better by the
// margin" and "equal" against "worse by the margin", as Sobel and Wald did.
// Line-ups must be added in an order that was fixed before they were played.
type Test struct {
	// Margin is the least difference that matters, in rating points.
	Margin float64
	// Alpha is how often equal players may be called different, and Beta how
	// often a difference of Margin may be missed.
	Alpha, Beta float64

	sample  Sample
	verdict Verdict
	// refuted says that "better", or "worse", has been ruled out.
	refuted [2]bool
}

// Bounds returns the log-likelihood ratios at which a side is ruled out and accepted.
func (t *Test) Bounds() (lower, upper float64) {
	alpha := t.Alpha / 2
	return math.Log(t.Beta / (1 - alpha)), math.Log((1 - t.Beta) / alpha)
}

// Ratios returns the log-likelihood ratios of "better" and of "worse" against
// "equal", for normal shares whose variance is fitted under each hypothesis.
func (t *Test) Ratios() (better, worse float64) {
	share, equal := logistic(t.Margin/pointsPerLogit), t.sample.squares(0.5)
	half := float64(t.sample.Len()) / 2
	return half * math.Log(equal/t.sample.squares(share)), half * math.Log(equal/t.sample.squares(1-share))
}

// Add counts the next line-up. Once there is a verdict it stands.
func (t *Test) Add(share float64) Verdict {
	if t.verdict != "" {
		return t.verdict
	}
	t.sample.Add(share)
	lower, upper := t.Bounds()
	better, worse := t.Ratios()
	t.refuted = [2]bool{t.refuted[0] || better <= lower, t.refuted[1] || worse <= lower}
	// A ratio test gains little from a win far past its margin. A tenth of alpha
	// buys a short cut for routs, and the ratio tests' overshoot pays for it.
	rout := t.sample.Evidence() >= 10/t.Alpha && math.Abs(t.sample.Mean()-0.5) > logistic(t.Margin/pointsPerLogit)-0.5
	switch {
	case better >= upper, rout && better > worse:
		t.verdict = Better
	case worse >= upper, rout:
		t.verdict = Worse
	case t.refuted[0] && t.refuted[1]:
		t.verdict = Same
	}
	return t.Verdict()
}

// Verdict returns what the test has found so far.
func (t *Test) Verdict() Verdict {
	if t.verdict == "" {
		return Undecided
	}
	return t.verdict
}

// Lineups returns how many line-ups the test has used.
func (t *Test) Lineups() int { return t.sample.Len() }
