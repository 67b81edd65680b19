package opening

import (
	"cmp"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"studio-sidecar/backend/events"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/store"
)

// RecentTopic announces a change of the remembered places.
const RecentTopic = "places"

const (
	mostRemembered = 100
	// seenPrecision keeps an open place from costing a write to disk on every call.
	seenPrecision = 10 * time.Minute
)

// Place is one that has been seen open. It is remembered by its file or id, which outlast any Studio.
type Place struct {
	Name       string    `json:"name"`
	PlaceID    place.ID  `json:"placeId,omitempty"`
	UniverseID place.ID  `json:"universeId,omitempty"`
	PlaceFile  string    `json:"placeFile,omitempty"`
	LastSeen   time.Time `json:"lastSeen"`
}

func (p Place) studio() place.Studio {
	return place.Studio{Name: p.Name, PlaceID: p.PlaceID, GameID: p.UniverseID, File: p.PlaceFile}
}

// Label names the place for a person.
func (p Place) Label() string { return p.studio().Label() }

// Recent is the places that have been seen open.
type Recent struct {
	db    *store.DB
	table store.Table[Place]
	bus   *events.Bus

	mu     sync.Mutex
	places map[string]Place
}

// OpenRecent loads the remembered places.
func OpenRecent(db *store.DB, bus *events.Bus) (*Recent, error) {
	r := &Recent{db: db, table: store.NewTable[Place](db, "recent_places"), bus: bus, places: map[string]Place{}}
	return r, r.table.Each("", func(key string, p Place) error {
		r.places[key] = p
		return nil
	})
}

// Note remembers the places in a list of Studios.
func (r *Recent) Note(studios []place.Studio) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, open := range studios {
		if open.TestWindow || open.Unavailable != "" || open.File == "" && !open.PlaceID.Published() {
			continue
		}
		before := r.places[open.Key()]
		now := Place{Name: cmp.Or(open.Name, before.Name), PlaceFile: open.File, LastSeen: before.LastSeen}
		if open.File == "" {
			now.PlaceID, now.UniverseID = open.PlaceID, cmp.Or(open.GameID, before.UniverseID)
		}
		// Other changes of name can wait, so that two windows on one place do not take turns renaming it.
		firstNamed := before.Name == "" && now.Name != ""
		if !firstNamed && now.UniverseID == before.UniverseID && time.Since(before.LastSeen) < seenPrecision {
			continue
		}
		now.LastSeen = time.Now().UTC()
		if err := r.keep(open.Key(), now); err != nil {
			slog.Warn("a place was not remembered", "error", err)
		}
	}
}

func (r *Recent) keep(key string, p Place) error {
	r.places[key] = p
	defer r.bus.Publish(RecentTopic, nil)
	return r.db.Update(func(tx store.Tx) error {
		err := r.table.In(tx).Put(key, p)
		if len(r.places) > mostRemembered {
			oldest := r.sorted()[mostRemembered].studio().Key()
			delete(r.places, oldest)
			err = errors.Join(err, r.table.In(tx).Delete(oldest))
		}
		return err
	})
}

// List returns the places, the last seen first.
func (r *Recent) List() []Place {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.sorted()
}

func (r *Recent) sorted() []Place {
	places := make([]Place, 0, len(r.places))
	for _, p := range r.places {
		places = append(places, p)
	}
	slices.SortFunc(places, func(a, b Place) int { return cmp.Or(b.LastSeen.Compare(a.LastSeen), cmp.Compare(a.Label(), b.Label())) })
	return places
}

func (r *Recent) find(p Place) Place {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.places[p.studio().Key()]
}

func (r *Recent) forget(p Place) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.places, p.studio().Key())
	defer r.bus.Publish(RecentTopic, nil)
	return r.table.Delete(p.studio().Key())
}
