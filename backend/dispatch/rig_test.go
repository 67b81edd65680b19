package dispatch_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"studio-sidecar/backend/activity"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/connections"
	"studio-sidecar/backend/dispatch"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/settings"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/backend/store"
	"studio-sidecar/backend/wire"
)

// rig is the real dispatcher, gate and log on a fake clock, with tools that only note that they ran.
type rig struct {
	*dispatch.Dispatcher
	t        *testing.T
	all      catalog.Catalog
	settings *settings.Service
	registry *connections.Registry
	window   connections.Connection
	// release lets one call of "slow" finish.
	release chan struct{}

	mu  sync.Mutex
	ran []string
	// text is what "edit" previews and appends to.
	text string
}

type input struct {
	place.Target
	Label string             `json:"label,omitempty"`
	Steps []catalog.ToolCall `json:"steps,omitempty"`
}

func withRig(t *testing.T, test func(*rig)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		dir, bus := statedir.Dir(t.TempDir()), &events.Bus{}
		db, err := store.Open(dir.Path("state.db"))
		must(t, err)
		log, err := activity.Open(dir, bus)
		must(t, err)
		t.Cleanup(func() {
			// Calls that still wait end as their clients leave, and are recorded.
			synctest.Wait()
			must(t, errors.Join(log.Close(), db.Close()))
		})
		r := &rig{t: t, registry: connections.NewRegistry(bus), release: make(chan struct{})}
		r.settings, err = settings.Open(db, bus)
		must(t, err)
		r.Dispatcher = &dispatch.Dispatcher{
			Tools: r, Resolver: r, Gate: gate.New(db, r.settings, r.registry, bus), Activity: log,
			Bind: func(caller catalog.Caller) catalog.Caller { return caller },
		}
		r.all = catalog.Collect(r, r.Dispatcher, r.Gate, r.settings)
		go r.Gate.Run(t.Context())
		r.window, _ = r.connect(catalog.Caller{Client: "window", Face: catalog.FaceWindow})
		test(r)
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) Ours(name string) (catalog.Operation, bool) { return r.all.Find(name) }

func (r *rig) Find(_ context.Context, name string) (catalog.Operation, bool, error) {
	op, found := r.Ours(name)
	return op, found, nil
}

func (r *rig) Resolve(_ context.Context, _ catalog.Caller, target place.Target, _ bool) (place.Studio, error) {
	return place.Studio{StudioID: "studio", PlaceID: target.PlaceID}, nil
}

func (r *rig) Operations() (ops []catalog.Operation) {
	for name, effect := range map[string]catalog.Effect{
		"read": catalog.Read, "write": catalog.Write, "code": catalog.Code, "permanent": catalog.Permanent,
		"slow": catalog.Write, "edit": catalog.Write, "scenario": catalog.Write,
	} {
		ops = append(ops, catalog.DefinePlanned(catalog.About{Name: name, Title: name, Reach: catalog.Listed, Effect: effect}, r.plan))
	}
	return ops
}

func (r *rig) plan(ctx context.Context, call *catalog.Call, in input) (plan catalog.Plan[[]catalog.Result], err error) {
	if call.Tool == "edit" {
		r.mu.Lock()
		plan.Preview.Diffs = []catalog.Diff{{Before: r.text, After: r.text + in.Label}}
		r.mu.Unlock()
	}
	for _, inner := range in.Steps {
		step, err := call.Host.Prepare(ctx, inner)
		if err != nil {
			return plan, err
		}
		plan.Steps = append(plan.Steps, step)
	}
	plan.Run = func(ctx context.Context) (results []catalog.Result, err error) {
		r.mu.Lock()
		r.ran = append(r.ran, call.Tool+in.Label)
		if call.Tool == "edit" {
			r.text += in.Label
		}
		r.mu.Unlock()
		if call.Tool == "slow" {
			select {
			case <-r.release:
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
		for _, step := range plan.Steps {
			results = append(results, step.Run(ctx))
		}
		return results, nil
	}
	return plan, nil
}

func (r *rig) connect(caller catalog.Caller) (_ connections.Connection, leave func()) {
	ctx, leave := context.WithCancel(r.t.Context())
	caller.Connection = caller.Client
	r.registry.Join(ctx, caller)
	joined, _ := r.registry.Find(caller.Connection)
	return joined, leave
}

func (r *rig) agent(name string) connections.Connection {
	joined, _ := r.connect(catalog.Caller{Client: name, Face: catalog.FaceMCP})
	return joined
}

func (r *rig) send(ctx context.Context, from connections.Connection, name, arguments string) wire.Reply {
	return r.Call(ctx, from, wire.Request{Name: name, Arguments: json.RawMessage(arguments)}, func(catalog.Progress) {})
}

func (r *rig) call(from connections.Connection, name, arguments string) wire.Reply {
	return r.send(r.t.Context(), from, name, arguments)
}

// pending makes a call that must still be waiting at the reply deadline, and returns its job.
func (r *rig) pending(from connections.Connection, name, arguments string) string {
	r.t.Helper()
	reply := r.call(from, name, arguments)
	if reply.Pending == nil {
		r.t.Fatalf("%s did not wait: %s %v", name, reply.Result, reply.Problem)
	}
	return reply.Pending.JobID
}

func (r *rig) wait(from connections.Connection, jobID string) wire.Reply {
	return r.call(from, wire.WaitTool, string(wire.Wait(jobID).Arguments))
}

func (r *rig) set(edit func(*settings.Values)) { must(r.t, r.settings.Change(edit)) }

// cards requires this many, once everything has come to rest.
func (r *rig) cards(count int) []gate.Card {
	r.t.Helper()
	synctest.Wait()
	var waiting gate.Cards
	must(r.t, json.Unmarshal(r.call(r.window, "approvals_list", "").Result, &waiting))
	if len(waiting.Cards) != count {
		r.t.Fatalf("want %d cards, got %+v", count, waiting.Cards)
	}
	return waiting.Cards
}

func (r *rig) answer(card gate.Card, choice gate.Choice) {
	r.t.Helper()
	must(r.t, r.Gate.Answer(r.window.Caller, gate.Answer{ID: card.ID, Choice: choice}))
}

func (r *rig) wantRan(names ...string) {
	r.t.Helper()
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Equal(r.ran, names) {
		r.t.Fatalf("ran %q, want %q", r.ran, names)
	}
}

// wantCode requires a problem with this code, or with "" a result.
func (r *rig) wantCode(reply wire.Reply, code string) {
	r.t.Helper()
	if reply.Pending != nil || (reply.Problem == nil) != (code == "") || (code != "" && reply.Problem.Code != code) {
		r.t.Fatalf("want the code %q, got %+v %+v %s", code, reply.Problem, reply.Pending, reply.Result)
	}
}
