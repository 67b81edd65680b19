package queue

import (
	"os"
	"slices"
	"time"

	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
)

// Offer is something that the person can do about a row.
type Offer string

// The offers.
const (
	// Resume goes on with the key that the row was queued with; CurrentKey queues it anew with the person's present one.
	Resume     Offer = "resume"
	CurrentKey Offer = "currentKey"
	Again      Offer = "again"
	// Resend accepts that there may then be two assets.
	Resend      Offer = "resend"
	AsNew       Offer = "asNew"
	NeutralName Offer = "neutralName"
	// Overwrite updates an asset although someone else has changed it.
	Overwrite Offer = "overwrite"
)

const codeKeyMissing = "key_missing"

func keyMissing() *problem.Problem {
	return problem.New(codeKeyMissing, "This upload is waiting for the key that it was queued with.").
		WithFix("Provide that key again, or queue it anew with the current one.")
}

// recover sorts out the rows that the last hub left, and removes the copies that no row needs.
func (q *Queue) recover() error {
	rows, err := q.Unfinished()
	if err != nil {
		return err
	}
	var changed []Row
	needed := map[string]bool{}
	for _, row := range rows {
		needed[row.RowID] = row.State != Done
		switch row.State {
		case Sending:
			row.fail(problem.New(opencloud.CodeFailing, "Studio Sidecar stopped before Roblox replied.").WithOutcome(problem.Indeterminate))
		case Queued, Processing:
			row.hold(keyMissing())
		case Held, Done:
			if row.State == Held || row.unsettled() {
				continue
			}
		}
		changed = append(changed, row)
	}
	copies, _ := os.ReadDir(q.spoolPath(""))
	for _, copied := range copies {
		if !needed[copied.Name()] {
			q.unstage(copied.Name())
		}
	}
	return q.save(changed)
}

// idle returns the unfinished rows that have no worker.
func (q *Queue) idle() ([]Row, error) {
	// A worker stores its row before it goes, so the workers are looked at first.
	q.mu.Lock()
	busy := make(map[string]bool, len(q.workers))
	for id := range q.workers {
		busy[id] = true
	}
	q.mu.Unlock()
	rows, err := q.Unfinished()
	return slices.DeleteFunc(rows, func(row Row) bool { return busy[row.RowID] }), err
}

func (r Row) needsKey() bool {
	return r.State == Done && r.unsettled() || r.State == Held && r.Problem.Code == codeKeyMissing
}

// NeedsKeys reports whether any row would go on if its key were offered.
func (q *Queue) NeedsKeys() bool {
	rows, _ := q.idle()
	return slices.ContainsFunc(rows, Row.needsKey)
}

// OfferKey lets the rows go on that were only waiting for this key.
func (q *Queue) OfferKey(key opencloud.Key) error {
	q.control.Lock()
	defer q.control.Unlock()
	return q.offer(key)
}

func (q *Queue) offer(key opencloud.Key) error {
	rows, err := q.idle()
	if err != nil {
		return err
	}
	fingerprint := key.Fingerprint()
	rows = slices.DeleteFunc(rows, func(row Row) bool { return row.KeyID != fingerprint || !row.needsKey() })
	for i := range rows {
		if rows[i].State == Held {
			rows[i].release()
		}
	}
	if err := q.save(rows); err != nil {
		return err
	}
	q.start(key, rows)
	return nil
}

// WithdrawKey holds the rows that have yet to be sent with a key, and stops following the finished ones.
func (q *Queue) WithdrawKey(fingerprint string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.halts[fingerprint] = keyMissing()
	for _, w := range q.workers {
		if w.keyID == fingerprint {
			w.interrupt(keyMissing())
		}
	}
}

// supersede drops held rows for files that are being queued again, so that old bytes never follow new ones.
func (q *Queue) supersede(fresh []Row) error {
	paths := map[string]bool{}
	for _, row := range fresh {
		paths[row.Path] = row.State == Queued
	}
	rows, err := q.idle()
	if err != nil {
		return err
	}
	return q.drop(rows, func(row Row) bool { return paths[row.Path] },
		problem.Refuse("superseded", "It was not sent, because the file was queued again."))
}

func (q *Queue) drop(rows []Row, chosen func(Row) bool, why error) error {
	rows = slices.DeleteFunc(rows, func(row Row) bool { return row.State != Held || row.Attempt != nil || !chosen(row) })
	for i := range rows {
		rows[i].fail(why)
	}
	return q.save(rows)
}

func selector(batchID string, rowIDs []string) func(Row) bool {
	named := map[string]bool{}
	for _, id := range rowIDs {
		named[id] = true
	}
	return func(row Row) bool { return row.BatchID == batchID && (len(named) == 0 || named[row.RowID]) }
}

// Cancel stops the named rows of a batch, or all, unless they have already left.
func (q *Queue) Cancel(batchID string, rowIDs []string) error {
	q.control.Lock()
	defer q.control.Unlock()
	chosen, cancelled := selector(batchID, rowIDs), problem.Refuse("cancelled", "It was cancelled before it was sent.")
	batch, err := q.Batch(batchID)
	if err != nil {
		return err
	}
	q.mu.Lock()
	for _, row := range batch.Rows {
		if w := q.workers[row.RowID]; w != nil && chosen(row) {
			w.cancel(cancelled)
		}
	}
	q.mu.Unlock()
	for _, row := range batch.Rows {
		if chosen(row) && row.State == Held {
			q.dismiss(row.RowID)
		}
	}
	rows, err := q.idle()
	if err != nil {
		return err
	}
	return q.drop(rows, chosen, cancelled)
}

// Offering returns the named rows of a batch, or all, that make this offer.
func (q *Queue) Offering(batchID string, rowIDs []string, offer Offer) ([]Row, error) {
	batch, err := q.Batch(batchID)
	chosen := selector(batchID, rowIDs)
	return slices.DeleteFunc(batch.Rows, func(row Row) bool { return !chosen(row) || !slices.Contains(row.Offers, offer) }), err
}

// Accept takes up an offer for the named rows of a batch, or all that make it.
func (q *Queue) Accept(key opencloud.Key, batchID string, rowIDs []string, offer Offer) error {
	q.control.Lock()
	defer q.control.Unlock()
	rows, err := q.Offering(batchID, rowIDs, offer)
	if err != nil {
		return err
	}
	if offer == Resume && slices.ContainsFunc(rows, func(row Row) bool { return row.KeyID != key.Fingerprint() }) {
		return problem.Refuse(codeKeyMissing, "These uploads were queued with another key.").WithFix("%s", keyMissing().Fix)
	}
	for i := range rows {
		q.dismiss(rows[i].RowID)
		// Its worker may have had news in the meantime.
		if rows[i], _, err = q.rows.Get(rows[i].RowID); err != nil {
			return err
		}
		if slices.Contains(rows[i].Offers, offer) {
			rows[i].KeyID = key.Fingerprint()
			q.requeue(&rows[i], offer)
		}
	}
	if err := q.save(rows); err != nil {
		return err
	}
	q.start(key, rows)
	return nil
}

func (q *Queue) requeue(row *Row, offer Offer) {
	if row.State == Held {
		row.release()
		return
	}
	// After an update with no reply, a later revision may well be our own.
	if (row.Action == Update && row.Verdict == Indeterminate) || offer == Overwrite {
		row.Revision = ""
	}
	row.Attempt, row.Asset, row.Queued, row.Resend = nil, nil, time.Now(), offer == Resend
	switch offer {
	case AsNew:
		row.Action, row.Target, row.Revision = Create, "", ""
	case NeutralName:
		row.useNeutralName()
	default:
	}
	row.release()
	if err := q.stage(assetfile.Open, *row); err != nil {
		row.fail(err)
	}
}
