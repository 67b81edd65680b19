package queue

import (
	"fmt"
	"strings"
	"time"

	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/assets/library"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
)

// Action is what a job is meant to do.
type Action string

// The actions. Create and Reuse both give an existing asset that has the same content, and otherwise a new one.
const (
	Create Action = "new"
	Reuse  Action = "unchanged"
	Update Action = "update"
	// Link records that the file is an asset's content, on the person's word.
	Link Action = "link"
)

// Job is one file to upload.
type Job struct {
	assetfile.File
	Action Action `json:"action" enum:"new,unchanged,update,link"`
	// Target is the asset to reuse, update or link, and Revision what it is believed to be at, if known.
	Target      string            `json:"target,omitempty"`
	Revision    string            `json:"revision,omitempty"`
	Name        string            `json:"name"`
	Description string            `json:"description,omitempty"`
	Creator     opencloud.Creator `json:"creator"`
	MaxPrice    int               `json:"maxPrice,omitempty"`
	Bleed       bool              `json:"bleed,omitempty"`
	// OrNew makes a new asset when Roblox takes no new content for the target.
	OrNew bool `json:"orNew,omitempty"`
	// Resend is the person's word to send although an earlier attempt may have made the asset.
	Resend bool `json:"resend,omitempty"`
	// Earlier is such an attempt, made on another computer.
	Earlier *Attempt `json:"earlier,omitempty"`
	Origin  string   `json:"origin,omitempty"`
	// Problem, when set on a new job, makes it a failed row.
	Problem *problem.Problem `json:"problem,omitempty"`
}

// Attempt is a create that may have made an asset whose id we do not have.
type Attempt struct {
	Sent        time.Time `json:"sent"`
	OperationID string    `json:"operationId,omitempty"`
	Bled        bool      `json:"bled,omitempty"`
}

// State is how far a row has got.
type State string

// The states. A held row waits for the person, or for its key.
const (
	Queued     State = "queued"
	Sending    State = "sending"
	Processing State = "processing"
	Held       State = "held"
	Done       State = "done"
)

// Verdict is what became of a row that is done.
type Verdict string

// The verdicts.
const (
	Created       Verdict = "created"
	Updated       Verdict = "updated"
	Deduplicated  Verdict = "deduplicated"
	Indeterminate Verdict = "indeterminate"
	Failed        Verdict = "failed"
)

// Row is a job and its progress.
type Row struct {
	Job
	RowID   string  `json:"rowId"`
	BatchID string  `json:"batchId"`
	State   State   `json:"state" enum:"queued,sending,processing,held,done"`
	Verdict Verdict `json:"verdict,omitempty" enum:"created,updated,deduplicated,indeterminate,failed"`
	// Message is the verdict, or the reason for waiting, in plain words.
	Message   string           `json:"message,omitempty"`
	Asset     *opencloud.Asset `json:"asset,omitempty"`
	Offers    []Offer          `json:"offers,omitempty" enum:"resume,currentKey,again,resend,asNew,neutralName,overwrite"`
	WaitUntil time.Time        `json:"waitUntil,omitzero"`
	Queued    time.Time        `json:"queued"`
	// Attempt is set from just before the request leaves.
	Attempt        *Attempt      `json:"attempt,omitempty"`
	RevisionBefore string        `json:"revisionBefore,omitempty"`
	Patience       time.Duration `json:"patience"`
	KeyID          string        `json:"keyId"`
}

func (r Row) contentKey() string { return library.ContentKey(r.Hash, r.AssetType, r.Creator) }

// OperationID is Roblox's name for the row's upload, once it has given one.
func (r Row) OperationID() string {
	if r.Attempt == nil {
		return ""
	}
	return r.Attempt.OperationID
}

// Succeeded reports whether the row's asset now holds its file.
func (r Row) Succeeded() bool {
	return r.Asset != nil && r.Problem == nil && r.State == Done
}

// followLimit is how long after its queueing a row's operation and moderation are still followed.
const followLimit = 7 * 24 * time.Hour

// unsettled reports whether Roblox may still have news of a row that is done.
func (r Row) unsettled() bool {
	inReview := r.Asset != nil && r.Asset.ModerationState == opencloud.Reviewing
	late := r.Verdict == Indeterminate && r.Asset == nil && r.OperationID() != ""
	return (inReview || late) && time.Since(r.Queued) < followLimit
}

// Counts says how a batch's rows stand.
type Counts struct {
	Total         int `json:"total"`
	Active        int `json:"active"`
	Held          int `json:"held"`
	Created       int `json:"created"`
	Updated       int `json:"updated"`
	Deduplicated  int `json:"deduplicated"`
	Indeterminate int `json:"indeterminate"`
	Failed        int `json:"failed"`
}

func (c *Counts) add(row Row) {
	c.Total++
	switch {
	case row.State == Held:
		c.Held++
	case row.State != Done:
		c.Active++
	case row.Verdict == Created:
		c.Created++
	case row.Verdict == Updated:
		c.Updated++
	case row.Verdict == Deduplicated:
		c.Deduplicated++
	case row.Verdict == Indeterminate:
		c.Indeterminate++
	default:
		c.Failed++
	}
}

// String lists the counts that are not zero: "3 created, 1 failed".
func (c Counts) String() string {
	return Tally([]int{c.Created, c.Updated, c.Deduplicated, c.Indeterminate, c.Failed, c.Held, c.Active},
		"created", "updated", "already on Roblox", "indeterminate", "failed", "held", "in progress")
}

// Tally joins the numbers that are not zero, each with its word.
func Tally(numbers []int, words ...string) string {
	var parts []string
	for i, number := range numbers {
		if number > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", number, words[i]))
		}
	}
	return strings.Join(parts, ", ")
}

// Outcome is the worst among the rows.
func (c Counts) Outcome() problem.Outcome {
	switch {
	case c.Indeterminate > 0:
		return problem.Indeterminate
	case c.Failed+c.Held > 0:
		return problem.Failed
	default:
		return problem.Applied
	}
}

// Batch is the jobs that were sent together.
type Batch struct {
	BatchID string    `json:"batchId"`
	Time    time.Time `json:"time"`
	Client  string    `json:"client"`
	// Quiet batches end without a notification.
	Quiet  bool   `json:"quiet,omitempty"`
	Counts Counts `json:"counts"`
	Rows   []Row  `json:"rows,omitempty"`
	// Skipped is filled in only for the caller that named folders.
	Skipped []assetfile.Skipped `json:"skipped,omitempty"`
}

// Outcome implements catalog.Judged.
func (b Batch) Outcome() problem.Outcome { return b.Counts.Outcome() }
