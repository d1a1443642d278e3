package search

// Recorded reports whether the search has a log, even one with no more room for samples.
func (m *Monitor) Recorded() bool { return m.record != nil }

// Reserve tells the monitor how many bytes the log's other events may take.
// If they are many, it keeps fewer samples, so that the log stays under 2 MB.
func (m *Monitor) Reserve(bytes int) {
	const logBytes = 1900 << 10
	m.written += max(0, bytes-(logBytes-maxBytes))
}

// Spend is Tick for a piece of work as long as so many ticks.
func (m *Monitor) Spend(ticks int64) bool {
	m.countdown -= ticks - 1
	return m.Tick()
}
