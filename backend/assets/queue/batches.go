package queue

import (
	"context"
	"fmt"
	"slices"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
)

const progressEvery = 250 * time.Millisecond

// A liveBatch has rows that are waiting for their verdict.
type liveBatch struct {
	started, finished int
	began             time.Time
	waitUntil         time.Time
	waitReason        string
	ended             chan struct{}
}

// Batch returns a batch with its rows.
func (q *Queue) Batch(id string) (Batch, error) {
	batch, found, err := q.batches.Get(id)
	if err != nil {
		return batch, err
	}
	if !found {
		return batch, problem.Refuse("unknown_batch", "There is no batch %q.", id).WithFix("Take the id from the list of batches.")
	}
	batch.Rows, err = q.rows.All(id + ".")
	q.mu.Lock()
	defer q.mu.Unlock()
	for i, row := range batch.Rows {
		if w := q.workers[row.RowID]; w != nil && row.State != Done && time.Now().Before(w.wait.Until) {
			batch.Rows[i].WaitUntil, batch.Rows[i].Message = w.wait.Until, w.wait.Reason
		}
		batch.Counts.add(row)
	}
	return batch, err
}

// Recent returns the newest batches, newest first, without their rows.
func (q *Queue) Recent(limit int) ([]Batch, error) {
	all, err := q.batches.All("")
	slices.Reverse(all)
	all = all[:min(limit, len(all))]
	for i := 0; i < len(all) && err == nil; i++ {
		all[i], err = q.Batch(all[i].BatchID)
		all[i].Rows = nil
	}
	return all, err
}

// Unfinished returns the rows that are under way, held, or still followed, oldest first.
func (q *Queue) Unfinished() ([]Row, error) {
	var ids []string
	err := q.open.Each("", func(id string, _ bool) error {
		ids = append(ids, id)
		return nil
	})
	rows := make([]Row, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		rows[i], _, err = q.rows.Get(ids[i])
	}
	return rows, err
}

// Wait returns the batch once each of its rows has a verdict or is held.
func (q *Queue) Wait(ctx context.Context, id string, report func(catalog.Progress)) (Batch, error) {
	tick := time.NewTicker(progressEvery)
	defer tick.Stop()
	for {
		// Rows are stored as queued just before they get their workers, and must not be looked at in between.
		q.control.Lock()
		progress, ended := q.progress(id)
		if ended == nil {
			defer q.control.Unlock()
			return q.Batch(id)
		}
		q.control.Unlock()
		report(progress)
		select {
		case <-ctx.Done():
			return Batch{}, ctx.Err()
		case <-ended:
		case <-tick.C:
		}
	}
}

// Finish is Wait for the call that queued the batch: if that is cancelled, so is whatever has not left.
func (q *Queue) Finish(ctx context.Context, id string, report func(catalog.Progress)) (Batch, error) {
	batch, err := q.Wait(ctx, id, report)
	if ctx.Err() == nil || err == nil {
		return batch, err
	}
	if err := q.Cancel(id, nil); err != nil {
		return batch, err
	}
	return batch, problem.New("cancelled", "The upload was cancelled. Files that had already left are still followed.").WithOutcome(problem.Indeterminate)
}

func (q *Queue) progress(id string) (catalog.Progress, <-chan struct{}) {
	q.mu.Lock()
	defer q.mu.Unlock()
	live := q.live[id]
	if live == nil {
		return catalog.Progress{}, nil
	}
	progress := catalog.Progress{Done: int64(live.finished), Total: int64(live.started)}
	progress.Text = fmt.Sprintf("Uploading: %d of %d done after %v", live.finished, live.started, time.Since(live.began).Round(time.Second))
	if left := time.Until(live.waitUntil); left > 0 {
		progress.Text = fmt.Sprintf("Waiting %v. %s", left.Truncate(time.Second)+time.Second, live.waitReason)
	}
	return progress, live.ended
}

// leave notes that a row has its verdict or is held, and ends its batch when it was the last.
func (q *Queue) leave(batchID string) {
	q.mu.Lock()
	live := q.live[batchID]
	live.finished++
	last := live.finished == live.started
	if last {
		delete(q.live, batchID)
		close(live.ended)
	}
	q.mu.Unlock()
	if !last || q.life.Err() != nil {
		return
	}
	batch := q.announce(batchID)
	switch {
	case batch.Quiet:
	case batch.Outcome() == problem.Applied:
		q.Notify("Upload finished", batch.Counts.String())
	default:
		q.Notify("An upload needs attention", batch.Counts.String())
	}
}
