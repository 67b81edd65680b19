// Package queue uploads files so that no asset is made twice and no id is lost, whenever the process dies.
//
// A row is stored before its request leaves, and again as soon as Roblox names the operation.
// Rows with the same content, or the same target, take turns in the order in which they were queued.
package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/semaphore"

	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/assets/library"
	"studio-sidecar/backend/assets/picture"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/backend/store"
)

// The topics. TopicRow carries a Row; TopicBatch carries a Batch without rows, when it starts and when it ends.
const (
	TopicRow   = "assets.row"
	TopicBatch = "assets.batch"
)

const (
	defaultPatience = 5 * time.Minute
	// closeLimit is how long requests on their way get to be answered when the hub exits.
	closeLimit = 10 * time.Second
)

// Options are what the queue needs from the rest of the product.
type Options struct {
	Dir      statedir.Dir
	DB       *store.DB
	Bus      *events.Bus
	Cloud    *opencloud.Client
	Library  *library.Library
	Pictures *picture.Workshop
	// Notify tells the person of something that happened while they were not looking.
	Notify func(title, body string)
}

// Queue is the durable upload queue.
type Queue struct {
	Options
	rows     store.Table[Row]
	batches  store.Table[Batch]
	attempts store.Table[Attempt]
	// open lists the rows that are not finished with, so that starting up reads no others.
	open store.Table[bool]

	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup

	preparing *semaphore.Weighted

	// control is held while rows that have no worker are changed or started.
	control sync.Mutex

	mu      sync.Mutex
	workers map[string]*worker
	live    map[string]*liveBatch
	turns   map[string]chan struct{}
	halts   map[string]*problem.Problem
	// lost counts the requests in a row, for each key, that got no answer.
	lost map[string]int
}

// Open loads the queue. Rows that were under way wait until their key is offered.
func Open(options Options) (*Queue, error) {
	q := &Queue{
		Options:   options,
		rows:      store.NewTable[Row](options.DB, "uploads"),
		batches:   store.NewTable[Batch](options.DB, "uploads.batches"),
		attempts:  store.NewTable[Attempt](options.DB, "uploads.attempts"),
		open:      store.NewTable[bool](options.DB, "uploads.open"),
		preparing: semaphore.NewWeighted(opencloud.Parallel),
		workers:   map[string]*worker{},
		live:      map[string]*liveBatch{},
		turns:     map[string]chan struct{}{},
		halts:     map[string]*problem.Problem{},
		lost:      map[string]int{},
	}
	q.life, q.end = context.WithCancel(context.Background())
	return q, q.recover()
}

// Close stops the workers. Their rows go on when the queue is next opened.
func (q *Queue) Close() {
	q.mu.Lock()
	q.end()
	q.mu.Unlock()
	stopped := make(chan struct{})
	go func() {
		q.running.Wait()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-time.After(closeLimit):
	}
}

// Busy reports whether any row is still waiting for its verdict.
func (q *Queue) Busy() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.live) > 0
}

// Order is a batch to be queued.
type Order struct {
	Key    opencloud.Key
	Client string
	Quiet  bool
	// Patience is how long Roblox may work on a file before its verdict is indeterminate.
	Patience time.Duration
	Open     assetfile.Opener
	Jobs     []Job
}

// Add copies the files, stores the rows and starts them. It returns the batch's id.
func (q *Queue) Add(ctx context.Context, order Order) (string, error) {
	// Version 7 ids sort by time.
	id, err := uuid.NewV7()
	if err != nil {
		return "", err
	}
	batch := Batch{BatchID: id.String(), Time: time.Now(), Client: order.Client, Quiet: order.Quiet}
	rows := make([]Row, len(order.Jobs))
	for i, job := range order.Jobs {
		rows[i] = Row{
			Job: job, BatchID: batch.BatchID, RowID: fmt.Sprintf("%s.%05d", batch.BatchID, i), State: Queued,
			Queued: batch.Time, Patience: cmp.Or(order.Patience, defaultPatience), KeyID: order.Key.Fingerprint(),
		}
		if job.Problem != nil {
			rows[i].fail(job.Problem)
		} else if err := cmp.Or(ctx.Err(), q.stage(order.Open, rows[i])); err != nil {
			rows[i].fail(err)
		}
	}
	q.control.Lock()
	defer q.control.Unlock()
	if err := q.supersede(rows); err != nil {
		return "", err
	}
	if err := q.DB.Update(func(tx store.Tx) error {
		return errors.Join(q.batches.In(tx).Put(batch.BatchID, batch), q.put(tx, rows...))
	}); err != nil {
		return "", err
	}
	// Rows left from before a restart go first: they may have made these very assets.
	if err := q.offer(order.Key); err != nil {
		return "", err
	}
	q.start(order.Key, rows)
	q.announce(batch.BatchID)
	return batch.BatchID, nil
}

func (q *Queue) spoolPath(rowID string) string { return q.Dir.Path("uploads", rowID) }

// stage copies a row's file into the state folder, and makes sure that the copy is what was checked.
func (q *Queue) stage(open assetfile.Opener, row Row) error {
	source, err := open(row.Path)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(q.Dir.Path("uploads"), 0o700); err != nil {
		return err
	}
	spool, err := os.OpenFile(q.spoolPath(row.RowID), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	hash, err := assetfile.Copy(spool, io.LimitReader(source, row.Size+1))
	if err = errors.Join(err, spool.Close()); err == nil && hash != row.Hash {
		err = Changed(row.Path)
	}
	if err != nil {
		q.unstage(row.RowID)
	}
	return err
}

// Changed is the refusal for a file that is no longer what was approved.
func Changed(path string) *problem.Problem {
	return problem.Refuse("file_changed", "%s has changed since it was checked, so it was not sent.", path).WithFix("Start its upload afresh.")
}

func (q *Queue) unstage(rowID string) { _ = os.Remove(q.spoolPath(rowID)) }

func (q *Queue) put(tx store.Tx, rows ...Row) (err error) {
	for _, row := range rows {
		if row.State != Done || row.unsettled() {
			err = errors.Join(err, q.open.In(tx).Put(row.RowID, true))
		} else {
			err = errors.Join(err, q.open.In(tx).Delete(row.RowID))
		}
		err = errors.Join(err, q.rows.In(tx).Put(row.RowID, row))
	}
	return err
}

// save stores rows that have no worker, and announces them.
func (q *Queue) save(rows []Row) error {
	if len(rows) == 0 {
		return nil
	}
	if err := q.DB.Update(func(tx store.Tx) error { return q.put(tx, rows...) }); err != nil {
		return err
	}
	batches := map[string]bool{}
	for _, row := range rows {
		if row.State == Done {
			q.unstage(row.RowID)
		}
		q.Bus.Publish(TopicRow, row)
		batches[row.BatchID] = true
	}
	for id := range batches {
		q.announce(id)
	}
	return nil
}

func (q *Queue) announce(batchID string) Batch {
	batch, err := q.Batch(batchID)
	if err != nil {
		slog.Error("batch not read", "batch", batchID, "error", err)
	}
	batch.Rows = nil
	q.Bus.Publish(TopicBatch, batch)
	return batch
}
