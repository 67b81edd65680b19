package place

import "slices"

// Set is a choice of places. The zero value has them all.
type Set struct {
	// Closed limits the set to Targets, even when there are none.
	Closed  bool     `json:"closed,omitempty"`
	Targets []Target `json:"targets,omitempty"`
	Blocked []ID     `json:"blocked,omitempty"`
}

// Has reports whether the Studio's place is in the set.
func (s Set) Has(studio Studio) bool {
	return !slices.Contains(s.Blocked, studio.PlaceID) && (!s.Closed || slices.ContainsFunc(s.Targets, studio.Matches))
}
