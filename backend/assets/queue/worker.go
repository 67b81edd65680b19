package queue

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/store"
)

// outage is how many requests in a row may go unanswered before the rest are held.
const outage = 3

// A worker takes one row to its verdict, and then follows it for as long as Roblox may have news.
type worker struct {
	*Queue
	row     Row
	keyID   string
	session opencloud.Session
	// cancel keeps the file from being sent; interrupt also ends the following afterwards.
	// Neither stops a request that has left, nor the wait for its operation.
	cancel, interrupt context.CancelCauseFunc
	gone              chan struct{}
	// wait is guarded by the queue's lock.
	wait opencloud.Wait
}

// start gives each row that has work left a worker. It lifts the halts that would stop them.
func (q *Queue) start(key opencloud.Key, rows []Row) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, row := range rows {
		if q.life.Err() != nil || row.State == Held || (row.State == Done && !row.unsettled()) {
			continue
		}
		ctx, interrupt := context.WithCancelCause(q.life)
		w := &worker{Queue: q, row: row, keyID: row.KeyID, session: q.Cloud.With(key), interrupt: interrupt, gone: make(chan struct{})}
		var sending context.Context
		sending, w.cancel = context.WithCancelCause(ctx)
		w.session.OnWait = w.showWait
		q.workers[row.RowID] = w
		var turn *turn
		if row.State != Done {
			turn = q.enlist(row)
		}
		q.running.Go(func() { w.run(sending, ctx, turn) })
	}
}

// A turn is a row's place in the lines for its content and its target.
type turn struct {
	lines []string
	after []chan struct{}
	over  chan struct{}
}

func (q *Queue) enlist(row Row) *turn {
	for _, scope := range row.scopes() {
		delete(q.halts, scope)
	}
	delete(q.lost, row.KeyID)
	if q.live[row.BatchID] == nil {
		q.live[row.BatchID] = &liveBatch{began: time.Now(), ended: make(chan struct{})}
	}
	q.live[row.BatchID].started++
	if row.Target != "" {
		return q.joinLines(row.contentKey(), row.Target)
	}
	return q.joinLines(row.contentKey())
}

func (q *Queue) joinLines(lines ...string) *turn {
	t := &turn{lines: lines, over: make(chan struct{})}
	for _, line := range t.lines {
		if ahead := q.turns[line]; ahead != nil {
			t.after = append(t.after, ahead)
		}
		q.turns[line] = t.over
	}
	return t
}

func (t *turn) await(ctx context.Context) error {
	for _, ahead := range t.after {
		select {
		case <-ahead:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// pass lets the next rows go, though never before the ones ahead have finished.
func (q *Queue) pass(t *turn) {
	_ = t.await(q.life)
	close(t.over)
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, line := range t.lines {
		if q.turns[line] == t.over {
			delete(q.turns, line)
		}
	}
}

func (w *worker) run(sending, following context.Context, t *turn) {
	if t != nil {
		w.conclude(sending, w.work(sending, t))
		go w.pass(t)
		w.leave(w.row.BatchID)
	}
	if w.row.State == Done {
		w.follow(following)
	}
	w.interrupt(nil)
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.workers, w.row.RowID)
	close(w.gone)
}

// dismiss ends the worker of a row that is done or held.
func (q *Queue) dismiss(rowID string) {
	q.mu.Lock()
	w := q.workers[rowID]
	q.mu.Unlock()
	if w != nil {
		w.interrupt(nil)
		<-w.gone
	}
}

func (w *worker) work(ctx context.Context, t *turn) error {
	if w.row.OperationID() != "" {
		return w.awaitOperation()
	}
	if err := t.await(ctx); err != nil {
		return err
	}
	switch w.row.Action {
	case Update:
		return w.update(ctx)
	case Link:
		return w.link(ctx)
	default:
		return w.create(ctx)
	}
}

// conclude gives a row that has no verdict yet the one that its error calls for, or holds it.
func (w *worker) conclude(ctx context.Context, err error) {
	if errors.Is(err, context.Canceled) {
		if w.life.Err() != nil {
			return
		}
		err = context.Cause(ctx)
	}
	if err != nil {
		if failure := problem.From(err); w.halt(failure) {
			w.row.hold(failure)
		} else {
			w.row.fail(failure)
		}
		w.logged(w.store(nil))
	}
	if w.row.Verdict == Indeterminate && w.row.Action == Update {
		w.logged(w.Library.ForgetContent(w.row.Target, w.row.RevisionBefore))
	}
	if w.row.State == Done {
		w.unstage(w.row.RowID)
	}
}

func (w *worker) logged(err error) {
	if err != nil {
		slog.Error("upload not recorded", "row", w.row.RowID, "operation", w.row.OperationID(), "error", err)
	}
}

// scopes name the sets of rows that one failure can stop: by key, by creator and by type.
func (r Row) scopes() []string {
	return []string{r.KeyID, r.KeyID + string(r.Creator), r.KeyID + r.AssetType}
}

// halt stops the rows that would meet the same failure. It reports whether this row can go on later.
func (w *worker) halt(failure *problem.Problem) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	scopes, scope := w.row.scopes(), ""
	switch failure.Code {
	case codeKeyMissing, opencloud.CodeKeyRejected, opencloud.CodeModerated, opencloud.CodeUnreachable, opencloud.CodeRateLimited:
		scope = scopes[0]
	case opencloud.CodeFailing:
		if w.lost[w.keyID]++; w.lost[w.keyID] >= outage {
			w.halts[scopes[0]] = failure.WithOutcome(problem.Failed)
		}
		return failure.Outcome != problem.Indeterminate
	case opencloud.CodeForbidden:
		if w.row.Action == Create || w.row.Action == Reuse {
			scope = scopes[1]
		}
	case opencloud.CodeQuota:
		scope = scopes[2]
	}
	// A failed operation has had its answer, and nothing of it is left to hold.
	if scope == "" || w.row.Verdict == Failed {
		return false
	}
	w.halts[scope] = failure
	return true
}

func (w *worker) halted() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if i := slices.IndexFunc(w.row.scopes(), func(scope string) bool { return w.halts[scope] != nil }); i >= 0 {
		return w.halts[w.row.scopes()[i]]
	}
	return nil
}

// store writes the row, together with whatever must stand or fall with it, and announces it.
func (w *worker) store(also func(store.Tx) error) error {
	err := w.DB.Update(func(tx store.Tx) error {
		if also != nil {
			if err := also(tx); err != nil {
				return err
			}
		}
		return w.put(tx, w.row)
	})
	w.Bus.Publish(TopicRow, w.row)
	return err
}

func (w *worker) showWait(wait opencloud.Wait) {
	if w.row.State == Done {
		return
	}
	w.mu.Lock()
	live := w.live[w.row.BatchID]
	w.wait, live.waitUntil, live.waitReason = wait, wait.Until, wait.Reason
	w.mu.Unlock()
	waiting := w.row
	waiting.WaitUntil, waiting.Message = wait.Until, wait.Reason
	w.Bus.Publish(TopicRow, waiting)
}
