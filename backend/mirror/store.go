package mirror

import (
	"encoding/json"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/store"
)

// head is a place's latest state.
type head struct {
	StateID   string    `json:"stateId"`
	CheckedAt time.Time `json:"checkedAt"`
	state     *State
}

// Store keeps content by its hash: sources, facts, listings and states. Equal content is kept once.
type Store struct {
	db      *store.DB
	content store.Table[[]byte]
	heads   store.Table[head]
	packer  func() (*zstd.Encoder, error)

	mu     sync.Mutex
	loaded map[string]head
	// usedAt tells Sweep whether a call may be relying on content that nothing names yet.
	usedAt time.Time
}

// NewStore returns the store in db.
func NewStore(db *store.DB) *Store {
	return &Store{
		db: db, content: store.NewBytesTable(db, "content"), heads: store.NewTable[head](db, "mirrors"), loaded: map[string]head{},
		packer: sync.OnceValues(func() (*zstd.Encoder, error) {
			return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithLowerEncoderMem(true))
		}),
	}
}

// Read returns verified content.
func (s *Store) Read(hash string) ([]byte, error) {
	packed, found, err := s.content.Get(hash)
	if err != nil {
		return nil, err
	}
	content, err := luau.Inflate(packed)
	if !found || err != nil || luau.Hash(content) != hash {
		return nil, problem.New("state_unreadable", "A stored copy of a script (%s) is missing or damaged.", hash).
			WithFix("Quit Studio Sidecar and move state.db out of its folder to start afresh.")
	}
	return content, nil
}

// Has reports whether content is stored.
func (s *Store) Has(hash string) bool {
	stored, _ := s.content.Has(hash)
	return stored
}

// Facts returns a script's facts.
func (s *Store) Facts(script Script) (facts Facts, err error) {
	content, err := s.Read(script.Facts)
	if err == nil {
		err = json.Unmarshal(content, &facts)
	}
	return facts, err
}

// Write keeps content, given by hash, in one transaction.
func (s *Store) Write(contents map[string][]byte) error {
	packer, err := s.packer()
	if err != nil || len(contents) == 0 {
		return err
	}
	return s.db.Update(func(tx store.Tx) error {
		for hash, content := range contents {
			if err := s.content.In(tx).Put(hash, packer.EncodeAll(content, nil)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Load returns a stored state.
func (s *Store) Load(id string) (*State, error) {
	index, err := s.Read(id)
	if err != nil {
		return nil, err
	}
	state := &State{ID: id}
	for number, bucketID := range strings.Split(string(index), "\n")[:bucketCount] {
		if bucketID == "" {
			continue
		}
		listing, err := s.Read(bucketID)
		if err != nil {
			return nil, err
		}
		state.buckets[number].id = bucketID
		if state.buckets[number].scripts, err = parseListing(listing); err != nil {
			return nil, err
		}
	}
	return state, nil
}

// Latest returns a place's last known state and when Studio last confirmed it. For a new place both are empty.
func (s *Store) Latest(placeKey string) (*State, time.Time, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.usedAt = time.Now()
	if latest, loaded := s.loaded[placeKey]; loaded {
		return latest.state, latest.CheckedAt, nil
	}
	latest, found, err := s.heads.Get(placeKey)
	if err == nil && found {
		latest.state, err = s.Load(latest.StateID)
	} else if err == nil {
		latest.state, err = s.seal(State{})
	}
	if err == nil {
		s.loaded[placeKey] = latest
	}
	return latest.state, latest.CheckedAt, err
}

// seal stores a state whose sources and facts are stored already.
func (s *Store) seal(state State) (*State, error) {
	index := state.index()
	state.ID = luau.Hash(index)
	contents := map[string][]byte{state.ID: index}
	for _, b := range state.buckets {
		if stored, _ := s.content.Has(b.id); b.id != "" && !stored {
			contents[b.id] = b.listing()
		}
	}
	return &state, s.Write(contents)
}

// advance makes a state the place's latest. Only a change reaches the disk, so an unchanged place costs no flush.
func (s *Store) advance(placeKey string, state *State) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.usedAt = time.Now()
	latest := head{StateID: state.ID, CheckedAt: time.Now(), state: state}
	if s.loaded[placeKey].StateID != state.ID {
		if err := s.heads.Put(placeKey, latest); err != nil {
			return err
		}
	}
	s.loaded[placeKey] = latest
	return nil
}
