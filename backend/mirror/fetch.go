package mirror

import (
	"context"
	"slices"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/studio"
)

const (
	// requestRoom keeps a request, with our program, under the 150,000 characters known to arrive.
	requestRoom = 110_000
	// offerAtLeast is more source than a page holds at any ordinary ratio.
	offerAtLeast = 1 << 20
	flushEvery   = 8 << 20
)

// want is content that the store lacks, and a script that has it.
type want struct {
	hash  string
	route Route
	// part is "s" for the source and "f" for the facts.
	part string
	size int
}

// fetchMissing gets everything that the state names and the store lacks.
func (s *syncer) fetchMissing(ctx context.Context, offered map[string][]byte) error {
	wants, err := s.missing()
	if err != nil {
		return err
	}
	taken := map[string][]byte{}
	wants = slices.DeleteFunc(wants, func(wanted want) bool {
		content, came := offered[wanted.hash]
		if came {
			taken[wanted.hash] = content
		}
		return came
	})
	if err := s.mirror.Write(taken); err != nil {
		return err
	}
	// Content that differs from its listing was changed meanwhile. Where it came whole, it is the newer truth.
	newer, err := s.fetch(ctx, wants)
	if err != nil {
		return err
	}
	for number, b := range s.state.buckets {
		if err := s.settle(number, b.scripts, newer); err != nil {
			return err
		}
	}
	return nil
}

func (s *syncer) missing() ([]want, error) {
	var wants []want
	seen := map[string]bool{"": true}
	// In route order, related scripts share a page and compress better.
	scripts := s.state.Scripts()
	for _, part := range []string{"f", "s"} {
		for _, script := range scripts {
			next := want{hash: script.Facts, route: script.Route, part: part}
			if part == "s" {
				next.hash, next.size = script.Source, script.Size
			}
			if seen[next.hash] || s.changes[script.Route] == 0 {
				continue
			}
			seen[next.hash] = true
			stored, err := s.mirror.content.Has(next.hash)
			if err != nil {
				return nil, err
			}
			if !stored {
				wants = append(wants, next)
			}
		}
	}
	return wants, nil
}

func (s *syncer) fetch(ctx context.Context, wants []want) (newer map[string]want, err error) {
	progress := catalog.Progress{Text: "Reading scripts"}
	for _, wanted := range wants {
		progress.Total += int64(wanted.size)
	}
	newer = map[string]want{}
	var pages pageReader
	unwritten, unwrittenSize, offer := map[string][]byte{}, 0, offerAtLeast
	for len(wants) > 0 {
		s.onProgress(progress)
		_, offset := pages.resumeAt(0)
		reply, err := s.send(ctx, studio.Call{Program: fetchProgram, Args: luau.Args{"wants": request(wants, offer+offset), "offset": offset}})
		if err != nil {
			return nil, err
		}
		arrived := pages.read(reply.Page)
		for i, got := range arrived {
			wanted, hash := wants[i], luau.Hash(got.content)
			if hash != wanted.hash && (got.size < 0 || got.spliced) {
				continue
			}
			if hash != wanted.hash {
				newer[wanted.part+string(wanted.route)] = want{hash: hash, size: got.size}
			}
			unwritten[hash] = got.content
			unwrittenSize += got.size
		}
		wants = wants[len(arrived):]
		if pages.begun != nil {
			pages.begun.number = 0
		}
		progress.Done += int64(len(reply.Page))
		offer = max(offerAtLeast, 2*len(reply.Page))
		if unwrittenSize > flushEvery || len(wants) == 0 {
			if err := s.mirror.Write(unwritten); err != nil {
				return nil, err
			}
			unwritten, unwrittenSize = map[string][]byte{}, 0
		}
	}
	return newer, nil
}

// request names about as many wants as one page can answer.
func request(wants []want, offer int) (named []string) {
	room := requestRoom
	for _, wanted := range wants {
		name := wanted.part + string(wanted.route)
		if room -= len(luau.Literal(name)) + 1; len(named) > 0 && (room < 0 || offer < 0) {
			break
		}
		named = append(named, name)
		offer -= wanted.size
	}
	return named
}

// settle makes a bucket name only content that is stored. What could not be had counts as unreadable,
// which the next check finds to differ from Studio, and so asks for again.
func (s *syncer) settle(number int, scripts []Script, newer map[string]want) error {
	settled := make([]Script, 0, len(scripts))
	for _, script := range scripts {
		if s.changes[script.Route] == 0 {
			settled = append(settled, script)
			continue
		}
		if source, changed := newer["s"+string(script.Route)]; changed {
			script.Source, script.Size = source.hash, source.size
		}
		if facts, changed := newer["f"+string(script.Route)]; changed {
			script.Facts = facts.hash
		}
		hasSource, err := s.mirror.content.Has(script.Source)
		if err != nil {
			return err
		}
		if !hasSource {
			script.Source, script.Size = "", 0
		}
		if hasFacts, _ := s.mirror.content.Has(script.Facts); hasFacts {
			settled = append(settled, script)
		}
	}
	if !slices.Equal(settled, scripts) {
		s.state.buckets[number] = newBucket(settled)
	}
	return nil
}
