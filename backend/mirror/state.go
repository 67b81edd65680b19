package mirror

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"studio-sidecar/backend/luau"
)

const (
	bucketCount  = 256
	digestDigits = 12
)

// Script is one script of a state. Source and Facts are hashes of content in the store.
type Script struct {
	Route Route
	// Source is empty when Studio would not let it be read.
	Source string
	Size   int
	Facts  string
}

// Facts is what is kept of a script besides its source.
type Facts struct {
	ClassName string `json:"className"`
	// Ancestors holds their classes, from the service down.
	Ancestors  []string        `json:"ancestors"`
	Enabled    *bool           `json:"enabled,omitempty"`
	RunContext string          `json:"runContext,omitempty"`
	Attributes json.RawMessage `json:"attributes,omitempty"`
	Tags       []luau.Text     `json:"tags,omitempty"`
}

// bucket is the scripts whose routes hash alike. Its listing is byte for byte the one that Studio makes.
type bucket struct {
	scripts []Script
	// id is the listing's hash, and empty for an empty bucket.
	id string
}

func newBucket(scripts []Script) bucket {
	b := bucket{scripts: scripts}
	if len(scripts) > 0 {
		b.id = luau.Hash(b.listing())
	}
	return b
}

func (b bucket) listing() []byte {
	var listing []byte
	for _, script := range b.scripts {
		listing = fmt.Appendf(listing, "%s\t%s\t%d\t%s\n", script.Route, script.Source, script.Size, script.Facts)
	}
	return listing
}

var errBadListing = errors.New("a listing of scripts is malformed")

func parseListing(listing []byte) ([]Script, error) {
	var scripts []Script
	for line := range strings.Lines(string(listing)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if len(fields) != 4 {
			return nil, errBadListing
		}
		size, err := strconv.Atoi(fields[2])
		if err != nil {
			return nil, errBadListing
		}
		scripts = append(scripts, Script{Route: Route(fields[0]), Source: fields[1], Size: size, Facts: fields[3]})
	}
	return scripts, nil
}

// State is every script of a place at one moment. It never changes once it has been handed out.
type State struct {
	// ID finds the state in the store again.
	ID      string
	buckets [bucketCount]bucket
}

// Scripts returns them ordered by route.
func (s *State) Scripts() []Script {
	var scripts []Script
	for _, b := range s.buckets {
		scripts = append(scripts, b.scripts...)
	}
	slices.SortFunc(scripts, func(a, b Script) int { return strings.Compare(string(a.Route), string(b.Route)) })
	return scripts
}

// index is the state as it is stored: each bucket's id on a line.
func (s *State) index() []byte {
	var index []byte
	for _, b := range s.buckets {
		index = append(append(index, b.id...), '\n')
	}
	return index
}

func (s *State) digest(leftOut map[Route]bool) string {
	var digest strings.Builder
	for _, b := range s.buckets {
		if len(leftOut) > 0 {
			b = newBucket(slices.DeleteFunc(slices.Clone(b.scripts), func(script Script) bool { return leftOut[script.Route] }))
		}
		digest.WriteString((b.id + "000000000000")[:digestDigits])
	}
	return digest.String()
}
