package arena

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"towpath/logs"
	"towpath/logs/store"
	"towpath/solver/arena/internal/schedule"
	"towpath/solver/arena/internal/stored"
	"towpath/solver/arena/rating"
	"towpath/solver/arena/standings"
	"towpath/solver/punter/record"
	"towpath/solver/queue"
)

// director plays one tournament for as long as it runs. Its fields are guarded by the tournament's mu.
type director struct {
	*Tournament
	results *book
	file    *os.File
	dealer

	ctx    context.Context
	cancel context.CancelFunc
	woken  chan struct{}
	played chan batch
	done   chan struct{}

	// inFlight counts the batches that the queue has.
	inFlight int
	began    time.Time
	// games and gameSeconds are what has been played since began, the last of it at lastResult.
	games       int
	gameSeconds float64
	lastResult  time.Time
	synced      time.Time
}

// fixture is one game of the schedule.
type fixture struct {
	lineup   *schedule.Lineup
	rotation int
}

func (f fixture) number() int { return f.lineup.FirstGame + f.rotation }

// batch is games at one table, and what came of them.
type batch struct {
	fixtures []fixture
	results  []*standings.Result
	err      error
}

// direct starts a director. The caller holds mu.
func (t *Tournament) direct(b *book) error {
	if err := t.readMaps(); err != nil {
		return err
	}
	file, err := os.OpenFile(t.path(resultsName), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	d := &director{
		Tournament: t, results: b, file: file, dealer: dealer{schedule: t.manifest.schedule(), plan: &t.manifest, counted: b},
		woken: make(chan struct{}, 1), played: make(chan batch), done: make(chan struct{}), began: time.Now(), lastResult: time.Now(),
	}
	d.ctx, d.cancel = context.WithCancel(t.arena.ctx)
	if err = file.Truncate(b.size); err == nil && !t.arena.spawn(d.run) {
		err = queue.ErrClosed
	}
	if err != nil {
		d.cancel()
		return errors.Join(err, file.Close())
	}
	t.director = d
	return nil
}

func (d *director) wake() {
	select {
	case d.woken <- struct{}{}:
	default:
	}
}

func (d *director) run() {
	// Workers come and go unannounced, and with them the number of batches to keep in the queue.
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	var arrived batch
	for stopped := d.ctx.Done(); d.step(arrived); {
		arrived = batch{}
		select {
		case arrived = <-d.played:
		case <-d.woken:
		case <-ticker.C:
		case <-stopped:
			stopped = nil
		}
		d.sync()
	}
}

// sync need not follow every game: the store has each, and gives back any that a power cut takes from the file.
func (d *director) sync() {
	if time.Since(d.synced) > 2*time.Second {
		d.synced = time.Now()
		_ = d.file.Sync() // A disk that fails here fails the next write too.
	}
}

// step takes in a batch, if one arrived, and sends off what is due. It returns false when play has stopped.
func (d *director) step(arrived batch) bool {
	q := d.arena.options.Queue
	slots := max(1, q.Slots())
	d.mu.Lock()
	if arrived.fixtures != nil {
		d.takeIn(arrived)
	}
	if d.results.trial != nil && d.results.trial.Advance() != rating.Undecided {
		d.endSoon()
	}
	playing := d.manifest.State == Running && d.ctx.Err() == nil
	// Two batches a slot let a worker start its next while the last is being stored.
	for playing && d.inFlight < 2*slots+1 {
		fixtures := d.nextBatch(slots)
		if len(fixtures) == 0 {
			break
		}
		d.inFlight++
		m := d.manifest
		go func() { d.played <- d.play(&m, fixtures) }()
	}
	going := d.inFlight > 0
	if !going {
		d.finish(playing || d.manifest.State == Paused && d.exhausted())
	}
	d.mu.Unlock()
	if going && !playing {
		q.Withdraw(d.id)
	}
	return going
}

func (d *director) takeIn(arrived batch) {
	d.inFlight--
	d.version++
	err := arrived.err
	if err == nil {
		err = d.results.append(d.file, arrived.results)
	}
	switch {
	case err == nil:
		for _, result := range arrived.results {
			d.games, d.gameSeconds, d.lastResult = d.games+1, d.gameSeconds+float64(result.US)/1e6, time.Now()
		}
		return
	case errors.Is(err, queue.ErrClosed):
		d.cancel()
	case d.ctx.Err() == nil && !errors.Is(err, queue.ErrWithdrawn):
		d.halt(fmt.Errorf("the results could not be stored: %s", store.Cause(err)))
	}
	d.putBack(arrived.fixtures)
}

// play runs beside the director, with its own copy of the manifest.
func (d *director) play(m *manifest, fixtures []fixture) batch {
	played := batch{fixtures: fixtures}
	request := queue.Batch{Group: d.id}
	var sent []*standings.Result
	for _, f := range fixtures {
		// A bot that joins changes the later line-ups, and those must not be taken for games stored earlier.
		id := store.DeriveID(fmt.Sprint(d.id, "/", f.lineup.Field), f.number())
		result := &standings.Result{Game: f.number(), Lineup: f.lineup.Number, Table: f.lineup.Table, Run: id, Bots: f.lineup.Seating(f.rotation)}
		played.results = append(played.results, result)
		spec, err := m.Tables[result.Table].prepare(&m.Plan, m.seated(result.Bots), f.lineup.Seeds[f.rotation])
		if err != nil {
			result.Error = err.Error()
			continue
		}
		request.Games, sent = append(request.Games, queue.Game{ID: id, Spec: spec}), append(sent, result)
	}
	var runs []store.Run
	if runs, played.err = d.arena.options.Queue.Play(d.ctx, request); played.err != nil {
		return played
	}
	for i := range runs {
		run, result := &runs[i], sent[i]
		var recorded record.Result
		if run.State == logs.Done && json.Unmarshal(run.Result, &recorded) == nil && len(recorded.Scores) == len(result.Bots) {
			fill(result, run, &recorded)
		} else {
			result.Worker, result.Error = run.Worker, cmp.Or(run.Error, "the game was "+cmp.Or(run.State, "deleted"))
		}
		d.arena.spend(run.Bytes)
	}
	return played
}

// finish stores all that the next reader needs, and lets go of the tournament.
func (d *director) finish(complete bool) {
	m := &d.manifest
	if complete {
		m.State, m.Error = Finished, ""
	}
	m.Seconds += time.Since(d.began).Seconds()
	d.report(d.results)
	if err := errors.Join(d.file.Sync(), d.file.Close(), d.save()); err != nil {
		d.halt(err)
	}
	_ = stored.Write(d.path(cacheName), d.cache) // Without it the results are read instead.
	d.director = nil
	d.cancel()
	close(d.done)
}

// forecast returns the seconds left, or 0 if there is no fixed end, and the games a second.
func (d *director) forecast(slots int) (left, rate float64) {
	m := &d.manifest
	// Games in flight hide how many are really played at once, until there have been many more than that.
	atOnce, elapsed := float64(slots), d.lastResult.Sub(d.began).Seconds()
	if d.games >= 8*slots && elapsed > 1 {
		atOnce = min(atOnce, d.gameSeconds/elapsed)
	}
	work, roundGames, roundSeconds := 0.0, 0, 0.0
	for i, table := range m.Tables {
		seconds := d.gameLength(i)
		work += seconds * float64(m.Lineups/len(m.Tables)*table.Seats-d.results.paces[i].games)
		roundGames, roundSeconds = roundGames+table.Seats, roundSeconds+seconds*float64(table.Seats)
	}
	if roundSeconds == 0 || atOnce == 0 {
		return 0, 0
	}
	rate = atOnce * float64(roundGames) / roundSeconds
	if m.Lineups == 0 {
		return 0, rate
	}
	left = work / min(atOnce, float64(max(1, m.Games-d.results.tally.Len())))
	return max(left/10, left-time.Since(d.lastResult).Seconds()), rate
}
