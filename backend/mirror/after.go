package mirror

import (
	"context"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/luau"
)

// After is what mirror/after.luau adds to the reply of a write.
type After struct {
	// Stale is a page of the buckets that the write changed, and empty if there are none.
	Stale          string
	Added, Removed Tally
}

// Tally counts instances that are not scripts, and names the first few.
type Tally struct {
	Count int         `json:"count"`
	Some  []luau.Text `json:"some,omitempty"`
}

// Follow returns the state that a write left. With no word from the write's own call, it asks Studio.
func (m *Mirror) Follow(ctx context.Context, call *catalog.Call, before Checked, after *After) (*State, error) {
	if after == nil {
		checked, err := m.Current(ctx, call)
		return checked.State, err
	}
	if after.Stale == "" {
		return before.State, nil
	}
	page, more, err := luau.Unpack(after.Stale)
	if err != nil {
		return nil, err
	}
	s := newSync(m, call.Studio, before.State, 0, call.Report)
	for _, route := range before.LeftOut {
		s.leftOut[route] = true
	}
	return s.catchUp(ctx, luau.Reply{Status: statusStale, Page: page, More: more})
}
