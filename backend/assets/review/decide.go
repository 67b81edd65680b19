// Package review works out, for each file, whether it is new, an update or already on Roblox.
package review

import (
	"cmp"
	"fmt"
	"os"

	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/assets/library"
	"studio-sidecar/backend/assets/lockfile"
	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/backend/opencloud"
)

// Prior is an asset that a file is, or was, known as.
type Prior struct {
	lockfile.Entry
	Creator opencloud.Creator
	// Shared says that another file stands for the same asset.
	Shared bool
	// NamedAfter is the earlier file, when only the name ties this one to the asset.
	NamedAfter string
}

// Subject is a file to decide on. Decide fills in its job's action, target and revision.
type Subject struct {
	queue.Job
	Prior *Prior
	// Twin is an asset that a lock file says has the same content.
	Twin *Prior
	// Note says why, in a sentence.
	Note string
	// Replaces is the id that the file had, when it gets another.
	Replaces string
}

// Reviewer decides by the library and by lock files. It asks Roblox nothing.
type Reviewer struct {
	library *library.Library
	locks   map[string]*lockfile.Lock
	indexes map[*lockfile.Lock]lockIndex
}

// lockIndex holds a lock's keys by asset id and by hash.
type lockIndex map[string][]string

// New returns a reviewer for one set of files.
func New(assets *library.Library) *Reviewer {
	return &Reviewer{library: assets, locks: map[string]*lockfile.Lock{}, indexes: map[*lockfile.Lock]lockIndex{}}
}

// Recall finds what a file was before: by the lock, which may be nil, or else by the library.
func (r *Reviewer) Recall(s *Subject, lock *lockfile.Lock) error {
	if lock != nil {
		r.recallLocked(s, lock)
	}
	if s.Prior == nil {
		link, linked, err := r.library.LinkOf(s.Path)
		if !linked {
			return err
		}
		if s.Prior, err = r.priorOf(link.AssetID); s.Prior == nil {
			return err
		}
	}
	if s.Prior.Hash == s.Hash {
		return nil
	}
	sharers, err := r.library.Sharers(library.Link{Path: s.Path, AssetID: s.Prior.AssetID, Origin: s.Origin})
	s.Prior.Shared = s.Prior.Shared || len(sharers) > 0
	return err
}

func (r *Reviewer) priorOf(id string) (*Prior, error) {
	record, found, err := r.library.Get(id)
	if !found {
		return nil, err
	}
	entry := lockfile.Entry{AssetID: id, AssetType: record.AssetType, Hash: record.Hash, Revision: record.SentRevision}
	return &Prior{Entry: entry, Creator: record.Creator()}, err
}

func (r *Reviewer) recallLocked(s *Subject, lock *lockfile.Lock) {
	index := r.indexes[lock]
	if index == nil {
		index = lockIndex{}
		for key, entry := range lock.Files {
			index[entry.AssetID] = append(index[entry.AssetID], key)
			index[entry.Hash] = append(index[entry.Hash], key)
		}
		r.indexes[lock] = index
	}
	key := lockfile.Key(lock.Dir, s.Path)
	s.Origin = lock.Origin(key)
	if twins := index[s.Hash]; len(twins) > 0 {
		s.Twin = &Prior{Entry: lock.Files[twins[0]], Creator: lock.Creator}
	}
	if unsure, found := lock.Unsure[key]; found && unsure.Hash == s.Hash {
		s.Earlier = &queue.Attempt{OperationID: unsure.OperationID}
	}
	entry, found := lock.Files[key]
	if !found {
		return
	}
	s.Prior = &Prior{Entry: entry, Creator: lock.Creator}
	for _, other := range index[entry.AssetID] {
		if other != key && entry.Hash != s.Hash && !s.Prior.Shared {
			_, err := os.Stat(lock.PathOf(other))
			s.Prior.Shared = err == nil
		}
	}
}

// Decide settles every subject that has no problem. An asset is updated only if no other file needs it as it is.
func (r *Reviewer) Decide(subjects []*Subject) error {
	wanted := map[string]int{}
	for _, s := range subjects {
		if s.Problem == nil {
			if err := r.decide(s); err != nil {
				return err
			}
			wanted[s.Target]++
		}
	}
	for _, s := range subjects {
		if s.Action == queue.Update && wanted[s.Target] > 1 {
			s.Prior.Shared = true
			if err := r.decide(s); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Subject) fits(prior *Prior) bool {
	return prior != nil && prior.AssetType == s.AssetType && cmp.Or(prior.Creator, s.Creator) == s.Creator
}

func (s *Subject) set(action queue.Action, target, revision, note string, args ...any) {
	s.Action, s.Target, s.Revision, s.Note = action, target, revision, fmt.Sprintf(note, args...)
}

func (r *Reviewer) decide(s *Subject) error {
	prior := s.Prior
	if !s.fits(prior) {
		return r.decideAfresh(s, "It has not been uploaded before.")
	}
	record, known, err := r.library.Get(prior.AssetID)
	const unchanged = "It is unchanged since it became asset %s."
	switch {
	case err != nil:
		return err
	case record.Holds(s.Hash, s.Bleed) && !record.Usable():
		err = r.decideAfresh(s, "")
	case record.Holds(s.Hash, s.Bleed):
		s.set(queue.Reuse, prior.AssetID, record.SentRevision, unchanged, prior.AssetID)
	case prior.Hash == s.Hash && record.Hash != s.Hash:
		s.set(queue.Reuse, prior.AssetID, prior.Revision, unchanged, prior.AssetID)
	case prior.Shared:
		err = r.decideAfresh(s, "Another file uses asset "+prior.AssetID+" too, so this one gets a new id.")
	case !assetfile.MayUpdate(s.AssetType):
		err = r.decideAfresh(s, s.AssetType+" assets cannot be updated, so it gets a new id in place of "+prior.AssetID+".")
	case known && record.State == opencloud.Archived:
		err = r.decideAfresh(s, "Asset "+prior.AssetID+" is archived, so it gets a new id.")
	case prior.NamedAfter != "":
		s.set(queue.Update, prior.AssetID, prior.Revision, "It has the name of %s, which made asset %s.", prior.NamedAfter, prior.AssetID)
	default:
		s.set(queue.Update, prior.AssetID, prior.Revision, "It has changed since it became asset %s.", prior.AssetID)
	}
	if s.Target != prior.AssetID && prior.NamedAfter == "" {
		s.Replaces = prior.AssetID
	}
	return err
}

// decideAfresh is for a file that keeps no id of its own.
func (r *Reviewer) decideAfresh(s *Subject, note string) error {
	record, found, err := r.library.WithContent(s.Hash, s.AssetType, s.Creator, s.Bleed)
	const same = "Asset %s already has this content."
	switch {
	case s.fits(s.Twin) && (!found || record.AssetID != s.Twin.AssetID):
		s.set(queue.Reuse, s.Twin.AssetID, s.Twin.Revision, same, s.Twin.AssetID)
	case found && record.Usable():
		s.set(queue.Reuse, record.AssetID, record.SentRevision, same, record.AssetID)
	case found && record.ModerationState == opencloud.Rejected:
		s.set(queue.Create, "", "", "Moderation rejected this content as asset %s. Sending it again puts the account at risk.", record.AssetID)
	case found:
		s.set(queue.Create, "", "", "Asset %s had this content, but has been archived or revised.", record.AssetID)
	default:
		s.set(queue.Create, "", "", "%s", cmp.Or(note, "Its earlier asset has been archived, rejected or revised."))
	}
	return err
}
