// Package mirror keeps a copy of every script of each place, and is the one way to get scripts out of Studio.
package mirror

import (
	"context"
	"embed"
	"maps"
	"slices"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/studio"
)

//go:embed mirror/*.luau
var files embed.FS

const (
	statusStale = "stale"
	// mostRounds bounds the chase after a place in which ever new scripts come and go.
	mostRounds = 10
)

var (
	checkProgram = Link(nil)
	fetchProgram = luau.Link([]luau.Library{files}, "mirror/fetch")
)

// Library holds mirror/route and mirror/scripts, for programs that need them without the check.
func Library() luau.Library { return files }

// Link makes a program whose steps run only when the mirror is current.
func Link(libraries []luau.Library, steps ...string) *luau.Program {
	return luau.Link(append([]luau.Library{files}, libraries...), append([]string{"mirror/check"}, steps...)...)
}

// Mirror runs calls that rely on knowing the place's scripts.
type Mirror struct {
	*Store
	Link *studio.Link
}

// Options are all optional.
type Options struct {
	// BeforeSend gets what the call is about to carry. If it fails, the call is not sent.
	BeforeSend func(Checked) error
	OnProgress func(catalog.Progress)
}

// Checked is a state that a call carries.
type Checked struct {
	State *State
	// LeftOut names the scripts that kept changing. The state has them as they were last seen.
	LeftOut []Route
}

// Result is the reply of a call whose check passed.
type Result struct {
	Checked
	Reply luau.Reply
	// Calls counts the Luau calls, catching up included.
	Calls int
}

// Run sends a call whose program came from Link. While Studio answers that the mirror is stale nothing has run,
// so it catches up and sends again.
func (m *Mirror) Run(ctx context.Context, in place.Studio, call studio.Call, options Options) (Result, error) {
	state, _, err := m.Latest(in.Key())
	if err != nil {
		return Result{}, err
	}
	s := newSync(m, in, state, call.ReplyLimit, options.OnProgress)
	call.Args = maps.Collect(maps.All(call.Args))
	for range mostRounds {
		checked := Checked{State: state, LeftOut: slices.Sorted(maps.Keys(s.leftOut))}
		if options.BeforeSend != nil {
			if err := options.BeforeSend(checked); err != nil {
				return Result{}, problem.From(err).WithOutcome(problem.Refused)
			}
		}
		call.Args["mirror"] = s.check(0, 0)
		reply, err := s.send(ctx, call)
		if err != nil {
			return Result{}, err
		}
		if reply.Status != statusStale {
			// The call has run, so its result matters more than the time of the check.
			_ = m.advance(in.Key(), state)
			return Result{Checked: checked, Reply: reply, Calls: s.calls}, nil
		}
		if state, err = s.catchUp(ctx, reply); err != nil {
			return Result{}, notRun(call, problem.From(err))
		}
	}
	return Result{}, notRun(call, problem.New("place_unsettled", "Scripts kept being added, moved or changed while the place was read, so nothing ran.").
		WithFix("Wait until whatever is changing them has finished, then call again."))
}

func notRun(call studio.Call, failure *problem.Problem) error {
	if call.Write {
		return failure.WithOutcome(problem.Refused)
	}
	return failure
}
