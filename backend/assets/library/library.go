// Package library is the one record of what was uploaded: which bytes became which asset, from which files.
package library

import (
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"studio-sidecar/backend/events"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/store"
)

// Topic announces that the library has changed.
const Topic = "assets.library"

// Record is an asset as it was last seen, and what we last put in it.
type Record struct {
	opencloud.Asset
	// Hash is that of the source file whose content the asset had at SentRevision. It is blank when unknown.
	Hash         string    `json:"hash,omitempty"`
	SentRevision string    `json:"sentRevision,omitempty"`
	Bled         bool      `json:"bled,omitempty"`
	Path         string    `json:"path"`
	Uploaded     time.Time `json:"uploaded"`
	Seen         time.Time `json:"seen"`
}

// Usable reports whether the asset, as last seen, is active, not rejected and still holds what we sent.
func (r Record) Usable() bool {
	return r.State != opencloud.Archived && r.ModerationState != opencloud.Rejected && r.RevisionID == r.SentRevision
}

// Holds reports whether we sent these bytes, in a way that is still wanted.
func (r Record) Holds(hash string, bleed bool) bool { return r.Hash == hash && (bleed || !r.Bled) }

// Library stores records, and the links from files to them.
type Library struct {
	db        *store.DB
	bus       *events.Bus
	records   store.Table[Record]
	byContent store.Table[string]
	links     store.Table[Link]
	byAsset   store.Table[Link]
}

// New returns the library in a database.
func New(db *store.DB, bus *events.Bus) *Library {
	return &Library{
		db: db, bus: bus,
		records:   store.NewTable[Record](db, "assets"),
		byContent: store.NewTable[string](db, "assets.content"),
		links:     store.NewTable[Link](db, "assets.links"),
		byAsset:   store.NewTable[Link](db, "assets.files"),
	}
}

// ContentKey is the same for uploads that would be duplicates of each other.
func ContentKey(hash, assetType string, creator opencloud.Creator) string {
	return hash + "/" + assetType + "/" + string(creator)
}

// Get returns an asset's record.
func (l *Library) Get(id string) (Record, bool, error) { return l.records.Get(id) }

// WithContent returns the asset that last got these bytes, if we have not changed it since.
func (l *Library) WithContent(hash, assetType string, creator opencloud.Creator, bleed bool) (Record, bool, error) {
	id, found, err := l.byContent.Get(ContentKey(hash, assetType, creator))
	if !found {
		return Record{}, false, err
	}
	record, _, err := l.Get(id)
	return record, record.Holds(hash, bleed), err
}

// Save records, as part of a transaction, that a file's bytes are in an asset. Call Announce afterwards.
func (l *Library) Save(tx store.Tx, record Record, origin string) error {
	earlier, found, err := l.records.In(tx).Get(record.AssetID)
	if err != nil {
		return err
	}
	record.SentRevision = record.RevisionID
	if found && earlier.Hash == record.Hash && earlier.SentRevision == record.SentRevision {
		record.Uploaded, record.Path, record.Bled = earlier.Uploaded, earlier.Path, earlier.Bled
	} else if found {
		err = l.unlinkOthers(tx, record.AssetID, origin)
	}
	return errors.Join(err,
		l.records.In(tx).Put(record.AssetID, record),
		l.byContent.In(tx).Put(ContentKey(record.Hash, record.AssetType, record.Creator()), record.AssetID),
	)
}

// Announce tells followers to read the library again.
func (l *Library) Announce() { l.bus.Publish(Topic, nil) }

// Refresh notes what Roblox now says of an asset, if it is one of ours.
func (l *Library) Refresh(asset opencloud.Asset) error {
	return l.change(asset.AssetID, func(record *Record) { record.Asset, record.Seen = asset, time.Now() })
}

// ForgetContent notes that we changed an asset to content that no known file has.
func (l *Library) ForgetContent(id, revision string) error {
	return l.change(id, func(record *Record) { record.Hash, record.SentRevision = "", revision })
}

func (l *Library) change(id string, edit func(*Record)) error {
	if known, err := l.records.Has(id); !known {
		return err
	}
	defer l.Announce()
	return l.db.Update(func(tx store.Tx) error {
		record, _, err := l.records.In(tx).Get(id)
		if err != nil {
			return err
		}
		edit(&record)
		return l.records.In(tx).Put(id, record)
	})
}

func fold(text string) string {
	return strings.ToLower(norm.NFC.String(strings.ReplaceAll(text, `\`, "/")))
}

// Search returns the records in which every word of the query occurs, newest first.
func (l *Library) Search(query string) ([]Record, error) {
	if id, err := opencloud.ParseAssetID(query); err == nil && strings.Contains(query, "/") {
		query = id
	}
	words := strings.Fields(fold(query))
	paths := map[string][]string{}
	err := l.links.Each("", func(_ string, link Link) error {
		paths[link.AssetID] = append(paths[link.AssetID], link.Path)
		return nil
	})
	records, recordsErr := l.records.All("")
	records = slices.DeleteFunc(records, func(r Record) bool {
		fields := append([]string{r.AssetID, r.DisplayName, r.Description, r.AssetType, r.Path, r.ModerationState, r.State}, paths[r.AssetID]...)
		text := fold(strings.Join(fields, "\n"))
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
	slices.SortStableFunc(records, func(a, b Record) int { return b.Uploaded.Compare(a.Uploaded) })
	return records, errors.Join(err, recordsErr)
}
