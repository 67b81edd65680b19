package queue

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/assets/library"
	"studio-sidecar/backend/assets/picture"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/store"
)

func (w *worker) create(ctx context.Context) error {
	if reused, err := w.reuse(ctx); reused || err != nil {
		return err
	}
	if settled, err := w.settleEarlier(); settled || err != nil {
		return err
	}
	return w.send(ctx, func(session opencloud.Session, content opencloud.Content) (string, error) {
		for {
			id, err := session.Create(ctx, opencloud.NewAsset{
				AssetType: w.row.AssetType, DisplayName: w.row.Name, Description: w.row.Description,
				Creator: w.row.Creator, ExpectedPrice: w.row.MaxPrice,
			}, content)
			if err == nil || !w.row.mendName(err) {
				return id, err
			}
		}
	})
}

// read gets an asset, unless the rows around this one have been stopped.
func (w *worker) read(ctx context.Context, id string) (opencloud.Asset, error) {
	session := w.session
	session.Before = w.halted
	asset, err := session.Get(ctx, id)
	if err != nil {
		return asset, err
	}
	return asset, w.Library.Refresh(asset)
}

// reuse ends the row with an asset that has its content, provided that Roblox still says so.
func (w *worker) reuse(ctx context.Context) (bool, error) {
	record, found, err := w.Library.WithContent(w.row.Hash, w.row.AssetType, w.row.Creator, w.row.Bleed)
	if err != nil {
		return false, err
	}
	var candidates []library.Record
	if w.row.Action == Reuse && (!found || record.AssetID != w.row.Target) {
		candidates = append(candidates, library.Record{Asset: opencloud.Asset{AssetID: w.row.Target}, SentRevision: w.row.Revision})
	}
	if found {
		candidates = append(candidates, record)
	}
	for _, candidate := range candidates {
		id := candidate.AssetID
		// What was seen after the row was queued is as fresh as a read of its own.
		if !candidate.Seen.After(w.row.Queued) {
			candidate.Asset, err = w.read(ctx, id)
		}
		candidate.SentRevision = cmp.Or(candidate.SentRevision, candidate.RevisionID)
		switch {
		case problem.Has(err, opencloud.CodeNotFound), problem.Has(err, opencloud.CodeForbidden):
			w.row.warn("Asset %s had this content, but can no longer be read.", id)
			err = nil
		case err != nil:
			return false, err
		case candidate.Usable():
			return true, w.succeed(Deduplicated, candidate.Asset, "Nothing was sent: asset "+id+" already has this content.")
		default:
			w.row.warn("Asset %s had this content, but %s.", id, whyUnusable(candidate))
		}
	}
	return false, nil
}

func whyUnusable(record library.Record) string {
	switch {
	case record.ModerationState == opencloud.Rejected:
		return "moderation rejected it"
	case record.State == opencloud.Archived:
		return "is archived"
	default:
		return "has been revised since"
	}
}

// settleEarlier takes over an earlier attempt at the same content, rather than making a second asset.
func (w *worker) settleEarlier() (settled bool, err error) {
	earlier, found, err := w.attempts.Get(w.row.contentKey())
	if err != nil {
		return false, err
	}
	if !found && w.row.Earlier != nil {
		earlier, found = *w.row.Earlier, true
	}
	switch {
	case !found:
		return false, nil
	case earlier.OperationID == "" && w.row.Resend:
		return false, nil
	case earlier.OperationID == "":
		return true, problem.New("earlier_attempt", "It was not sent, because an earlier upload of the same file got no reply.").
			WithOutcome(problem.Indeterminate)
	}
	if w.row.Resend {
		if operation, err := w.session.Poll(w.life, earlier.OperationID); err != nil || !operation.Done || operation.Failure != nil {
			w.row.warn("An earlier upload of it, operation %s, was given up.", earlier.OperationID)
			return false, nil
		}
	}
	w.row.Attempt, w.row.State = &earlier, Processing
	if err := w.store(nil); err != nil {
		return true, err
	}
	return true, w.awaitOperation()
}

func (w *worker) target(ctx context.Context) (opencloud.Asset, error) {
	asset, err := w.read(ctx, w.row.Target)
	if err != nil {
		return asset, err
	}
	w.row.File, err = w.row.As(asset.AssetType)
	return asset, err
}

func (w *worker) link(ctx context.Context) error {
	asset, err := w.target(ctx)
	if err != nil {
		return err
	}
	return w.succeed(Deduplicated, asset, "Nothing was sent: the file now stands for asset "+asset.AssetID+".")
}

func (w *worker) update(ctx context.Context) error {
	before, err := w.target(ctx)
	if err != nil {
		return err
	}
	record, _, err := w.Library.Get(before.AssetID)
	if err != nil {
		return err
	}
	w.row.RevisionBefore = before.RevisionID
	ours := before.RevisionID != "" && before.RevisionID == record.SentRevision
	switch {
	case ours && record.Holds(w.row.Hash, w.row.Bleed):
		return w.succeed(Deduplicated, before, "Nothing was sent: revision "+before.RevisionID+" of asset "+before.AssetID+" already has this content.")
	case !ours && w.row.Revision != "" && before.RevisionID != "" && w.row.Revision != before.RevisionID:
		return problem.Refuse(codeConflict, "Someone else has changed asset %s, or an earlier update got no reply: it is at revision %s, not %s.", before.AssetID, before.RevisionID, w.row.Revision).
			WithFix("Get their version of the file first, or choose to overwrite it.")
	}
	err = w.send(ctx, func(session opencloud.Session, content opencloud.Content) (string, error) {
		return session.Update(ctx, w.row.Target, content)
	})
	if !w.row.OrNew || !problem.Has(err, opencloud.CodeNoUpdates) {
		return err
	}
	w.row.warn("Roblox takes no new content for asset %s, so the id is new.", w.row.Target)
	w.row.Action, w.row.Target, w.row.Revision, w.row.RevisionBefore, w.row.Attempt, w.row.Verdict = Create, "", "", "", nil, ""
	w.row.State = Queued
	return w.create(ctx)
}

// send makes the request, storing the row before it leaves and as soon as the operation is known.
func (w *worker) send(ctx context.Context, request func(opencloud.Session, opencloud.Content) (string, error)) error {
	// Preparing a file takes memory, so only about as many are held as can be on their way.
	if err := w.preparing.Acquire(ctx, 1); err != nil {
		return err
	}
	id, err := w.sendPrepared(ctx, request)
	w.preparing.Release(1)
	if err != nil {
		return err
	}
	w.mu.Lock()
	delete(w.lost, w.keyID)
	w.mu.Unlock()
	w.row.Attempt.OperationID = id
	// Even if this cannot be stored, the operation is followed, so that the person learns the id.
	w.logged(w.journal(Processing, w.row.Attempt))
	return w.awaitOperation()
}

func (w *worker) sendPrepared(ctx context.Context, request func(opencloud.Session, opencloud.Content) (string, error)) (string, error) {
	if err := w.halted(); err != nil {
		return "", err
	}
	spool, err := os.Open(w.spoolPath(w.row.RowID))
	if err != nil {
		return "", lostCopy()
	}
	defer spool.Close()
	if hash, err := assetfile.Copy(io.Discard, spool); err != nil || hash != w.row.Hash {
		return "", lostCopy()
	}
	content := opencloud.Content{
		Name: "asset" + filepath.Ext(w.row.Path), ContentType: w.row.ContentType, Bytes: io.NewSectionReader(spool, 0, w.row.Size),
	}
	bled := w.bleed(ctx, spool)
	if len(bled) > 0 {
		content.Bytes = io.NewSectionReader(bytes.NewReader(bled), 0, int64(len(bled)))
	}
	earlier, hadEarlier, err := w.attempts.Get(w.row.contentKey())
	if err != nil {
		return "", err
	}
	session := w.session
	session.Before = func() error {
		if err := cmp.Or(ctx.Err(), w.halted()); err != nil {
			return err
		}
		return w.journal(Sending, &Attempt{Sent: time.Now(), Bled: len(bled) > 0})
	}
	session.AfterNoEffect = func() error {
		w.row.State, w.row.Attempt = Queued, nil
		return w.store(func(tx store.Tx) error {
			if hadEarlier {
				return w.attempts.In(tx).Put(w.row.contentKey(), earlier)
			}
			return w.attempts.In(tx).Delete(w.row.contentKey())
		})
	}
	return request(session, content)
}

func lostCopy() error {
	return problem.New("copy_lost", "The queued copy of the file is gone or damaged, so it was not sent.").WithFix("Try again.")
}

// bleed returns what to send in place of the file, if anything.
func (w *worker) bleed(ctx context.Context, spool *os.File) []byte {
	if !w.row.Bleed || w.row.ContentType != "image/png" {
		return nil
	}
	bled, err := w.Pictures.Bleed(ctx, spool)
	switch {
	case errors.Is(err, picture.ErrTooLarge):
		w.row.warn("It was sent without alpha bleed, because %v.", err)
	case len(bled) > assetfile.SafeSize:
		w.row.warn("It was sent without alpha bleed, which would have made it too large.")
	case err == nil:
		return bled
	}
	return nil
}

func (w *worker) journal(state State, attempt *Attempt) error {
	w.row.State, w.row.Attempt = state, attempt
	return w.store(func(tx store.Tx) error {
		if w.row.Action == Update {
			return nil
		}
		return w.attempts.In(tx).Put(w.row.contentKey(), *attempt)
	})
}
