package mirror

import (
	"context"
	"slices"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/studio"
)

// changesTolerated is the change that made the mirror stale, and two more tries.
const changesTolerated = 3

// syncer brings one call's own copy of a state up to date. Calls to one place do not wait for each other:
// whichever state is kept last, the next call checks it.
type syncer struct {
	mirror     *Mirror
	in         place.Studio
	replyLimit int
	onProgress func(catalog.Progress)

	state   State
	changes map[Route]int
	leftOut map[Route]bool
	calls   int
}

func newSync(m *Mirror, in place.Studio, state *State, replyLimit int, onProgress func(catalog.Progress)) *syncer {
	if onProgress == nil {
		onProgress = func(catalog.Progress) {}
	}
	return &syncer{
		mirror: m, in: in, replyLimit: replyLimit, onProgress: onProgress,
		state: *state, changes: map[Route]int{}, leftOut: map[Route]bool{},
	}
}

func (s *syncer) check(from, offset int) luau.Args {
	return luau.Args{"digest": s.state.digest(s.leftOut), "leftOut": s.leftOut, "from": from, "offset": offset}
}

func (s *syncer) send(ctx context.Context, call studio.Call) (luau.Reply, error) {
	s.calls++
	call.ReplyLimit = s.replyLimit
	return s.mirror.Link.Luau(ctx, s.in, call)
}

func (s *syncer) catchUp(ctx context.Context, stale luau.Reply) (*State, error) {
	offered := map[string][]byte{}
	if err := s.takeListings(ctx, stale, offered); err != nil {
		return nil, err
	}
	if err := s.fetchMissing(ctx, offered); err != nil {
		return nil, err
	}
	for route, count := range s.changes {
		if count >= changesTolerated {
			s.leftOut[route] = true
		}
	}
	state, err := s.mirror.seal(s.state)
	if err != nil {
		return nil, err
	}
	return state, s.mirror.advance(s.in.Key(), state)
}

// takeListings reads the buckets that differ, once round, and puts the content that came with them in offered.
func (s *syncer) takeListings(ctx context.Context, reply luau.Reply, offered map[string][]byte) (err error) {
	var pages pageReader
	for last := -1; reply.Status == statusStale; {
		for _, listed := range pages.read(reply.Page) {
			if listed.number >= bucketCount {
				offered[luau.Hash(listed.content)], last = listed.content, bucketCount
				continue
			}
			if listed.number <= last {
				return nil
			}
			last = listed.number
			// A listing that changed between two of its pages may not parse. The next check asks for it again.
			if scripts, err := parseListing(listed.content); err == nil {
				s.replace(listed.number, scripts)
			}
		}
		from, offset := pages.resumeAt(last + 1)
		if !reply.More || from <= last || from >= bucketCount {
			return nil
		}
		s.onProgress(catalog.Progress{Text: "Listing scripts", Done: int64(from), Total: bucketCount})
		if reply, err = s.send(ctx, studio.Call{Program: checkProgram, Args: luau.Args{"mirror": s.check(from, offset)}}); err != nil {
			return err
		}
	}
	return nil
}

// replace takes Studio's listing of a bucket, and counts each script in it that came, went or changed.
func (s *syncer) replace(number int, listed []Script) {
	before := map[Route]Script{}
	for _, script := range s.state.buckets[number].scripts {
		before[script.Route] = script
	}
	for _, script := range listed {
		if before[script.Route] != script {
			s.changes[script.Route]++
		}
		delete(before, script.Route)
	}
	for route, script := range before {
		if s.leftOut[route] {
			listed = append(listed, script)
		} else {
			s.changes[route]++
		}
	}
	// Studio sorts whole lines, in which a tab ends the route.
	slices.SortFunc(listed, func(a, b Script) int { return strings.Compare(string(a.Route)+"\t", string(b.Route)+"\t") })
	s.state.buckets[number] = newBucket(listed)
}
