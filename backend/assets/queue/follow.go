package queue

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"studio-sidecar/backend/assets/library"
	"studio-sidecar/backend/delay"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/store"
	"studio-sidecar/platform/atomicfile"
)

const (
	// In a crowd the first poll comes later, so that most operations need only one of the few allowed.
	crowd            = 20
	firstPollAlone   = 100 * time.Millisecond
	firstPollInCrowd = 1500 * time.Millisecond
	longestPoll      = 5 * time.Second
	longestFollow    = 10 * time.Minute
)

// pollDelays returns the wait before the first poll, and the one that later waits grow from.
func (w *worker) pollDelays() (first, next time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.live[w.row.BatchID].started > crowd {
		return firstPollInCrowd, firstPollInCrowd / 3
	}
	return firstPollAlone, firstPollAlone
}

// awaitOperation polls until the operation ends or the row's patience does. A failed poll says nothing of the upload.
func (w *worker) awaitOperation() error {
	for gap, next := w.pollDelays(); ; gap, next = next, min(next*3/2, longestPoll) {
		if err := delay.For(w.life, gap); err != nil {
			return err
		}
		operation, err := w.session.Poll(w.life, w.row.OperationID())
		switch {
		case operation.Done:
			return w.judge(w.life, operation)
		case errors.Is(err, context.Canceled), problem.Has(err, opencloud.CodeKeyRejected), problem.Has(err, opencloud.CodeModerated):
			return err
		case time.Since(w.row.Attempt.Sent) > w.row.Patience:
			cause := "Roblox has not finished with it in " + w.row.Patience.String() + "."
			if err != nil {
				cause = "Its result cannot be read. " + problem.From(err).Cause
			}
			return problem.New("still_processing", "%s", cause).WithOutcome(problem.Indeterminate)
		}
	}
}

// judge turns a finished operation into a verdict.
func (w *worker) judge(ctx context.Context, operation opencloud.Operation) error {
	switch {
	case operation.Failure != nil:
		w.row.fail(operation.Failure)
		return errors.Join(operation.Failure, w.store(w.clearAttempt))
	case w.row.Action != Update:
		return w.succeed(Created, operation.Asset, "Roblox made "+w.row.AssetType+" asset "+operation.Asset.AssetID+".")
	}
	asset := operation.Asset
	if asset.RevisionID == "" {
		if read, err := w.session.Get(ctx, asset.AssetID); err == nil {
			asset = read
		}
	}
	record, _, err := w.Library.Get(asset.AssetID)
	if err != nil {
		return err
	}
	verdict, message := judgeRevisions(w.row.RevisionBefore, asset)
	heldOther := record.Hash != "" && record.Hash != w.row.Hash && record.SentRevision == asset.RevisionID
	switch {
	case verdict == Indeterminate:
		w.row.Asset = &asset
		return problem.New("revision_unknown", "%s", message).WithOutcome(problem.Indeterminate)
	case verdict == Deduplicated && heldOther:
		w.row.Asset = &asset
		return problem.New("update_ignored", "Roblox kept revision %s, which came from another file, so asset %s is unchanged.", asset.RevisionID, asset.AssetID).
			WithFix("If this file is an earlier version, roll back to it.")
	}
	return w.succeed(verdict, asset, message)
}

// clearAttempt forgets the outstanding create for the row's content, unless it is a later one than the row's.
func (w *worker) clearAttempt(tx store.Tx) error {
	outstanding, _, err := w.attempts.In(tx).Get(w.row.contentKey())
	if err != nil || (w.row.Action != Link && (w.row.OperationID() == "" || outstanding.OperationID != w.row.OperationID())) {
		return err
	}
	return w.attempts.In(tx).Delete(w.row.contentKey())
}

// succeed records the id before anything else is done with it.
func (w *worker) succeed(verdict Verdict, asset opencloud.Asset, message string) error {
	// An operation's reply need not repeat what was asked for.
	asset.AssetType, asset.DisplayName = cmp.Or(asset.AssetType, w.row.AssetType), cmp.Or(asset.DisplayName, w.row.Name)
	if asset.CreatorUserID+asset.CreatorGroupID == "" {
		asset.SetCreator(w.row.Creator)
	}
	w.row.succeed(verdict, asset, message)
	now := time.Now()
	record := library.Record{
		Asset: asset, Hash: w.row.Hash, Path: w.row.Path, Uploaded: now, Seen: now, Bled: w.row.Attempt != nil && w.row.Attempt.Bled,
	}
	err := w.store(func(tx store.Tx) error {
		return errors.Join(
			w.Library.Save(tx, record, w.row.Origin),
			w.Library.Link(tx, library.Link{Path: w.row.Path, AssetID: asset.AssetID, Origin: w.row.Origin}),
			w.clearAttempt(tx),
		)
	})
	if err != nil {
		return problem.New("unrecorded", "%s It could not be recorded: %v.", message, err).
			WithFix("Note the id, and free some disk space.").WithOutcome(problem.Indeterminate)
	}
	w.keepThumbnail()
	w.Library.Announce()
	return nil
}

// ThumbnailPath is where the picture of an uploaded file is kept.
func (q *Queue) ThumbnailPath(hash string) string { return q.Dir.Path("thumbnails", hash+".png") }

// keepThumbnail is a courtesy to the library's list, and may fail.
func (w *worker) keepThumbnail() {
	path := w.ThumbnailPath(w.row.Hash)
	if _, err := os.Stat(path); err == nil || w.row.Width == 0 {
		return
	}
	spool, err := os.Open(w.spoolPath(w.row.RowID))
	if err != nil {
		return
	}
	defer spool.Close()
	if small, err := w.Pictures.Thumbnail(w.life, spool); err == nil && os.MkdirAll(w.Dir.Path("thumbnails"), 0o700) == nil {
		_ = atomicfile.Write(path, small, 0o600)
	}
}

// follow keeps asking after a late operation, and then after moderation, until both have settled.
func (w *worker) follow(ctx context.Context) {
	w.session.Background = true
	for gap := time.Second; w.row.unsettled() && delay.For(ctx, gap) == nil; gap = min(gap*3/2, longestFollow) {
		var err error
		if w.row.Asset == nil {
			err = w.followOperation(ctx)
		} else {
			err = w.followModeration(ctx)
		}
		if problem.Has(err, opencloud.CodeKeyRejected) {
			return
		}
	}
}

func (w *worker) followOperation(ctx context.Context) error {
	operation, err := w.session.Poll(ctx, w.row.OperationID())
	if !operation.Done {
		return err
	}
	if err := w.judge(ctx, operation); err != nil {
		w.row.fail(err)
		w.logged(w.store(nil))
	}
	w.announce(w.row.BatchID)
	w.Notify("Roblox has finished with "+w.row.Name, w.row.Message)
	return nil
}

func (w *worker) followModeration(ctx context.Context) error {
	asset, err := w.session.Get(ctx, w.row.Asset.AssetID)
	if err != nil || asset.ModerationState == opencloud.Reviewing {
		return err
	}
	settled := *w.row.Asset
	settled.ModerationState = asset.ModerationState
	w.row.Asset = &settled
	w.logged(errors.Join(w.Library.Refresh(asset), w.store(nil)))
	if asset.ModerationState == opencloud.Rejected {
		w.Notify("Moderation rejected "+asset.DisplayName, "Players will not see asset "+asset.AssetID+".")
	}
	return nil
}
