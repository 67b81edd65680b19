// Package cleanup ends StudioMCP processes that nobody needs.
package cleanup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"studio-sidecar/backend/activity"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/settings"
	"studio-sidecar/backend/studio"
	"studio-sidecar/platform/process"
)

const defaultHours = 12

// Service ends stubs and resets the broker.
type Service struct {
	Link      *studio.Link
	Inventory *inventory.Service
	Settings  *settings.Service
	Activity  *activity.Log
	Bus       *events.Bus
}

// Input chooses the stubs to end.
type Input struct {
	OlderThanHours *float64 `json:"olderThanHours,omitempty" jsonschema:"Default 12."`
	Orphans        bool     `json:"orphans,omitempty" jsonschema:"Only those whose client has gone, by default of any age."`
	Apply          bool     `json:"apply,omitempty" jsonschema:"End them. Otherwise only report."`
}

// Output is what was, or would be, ended.
type Output struct {
	DryRun     bool      `json:"dryRun"`
	BrokerPID  int       `json:"brokerPid,omitempty"`
	Planned    []Planned `json:"planned"`
	Terminated []int     `json:"terminated"`
	Failures   []Failure `json:"failures"`
	Note       string    `json:"note,omitempty"`
}

// Planned is a stub that is to be ended.
type Planned struct {
	PID       int       `json:"pid"`
	StartedAt time.Time `json:"startedAt,omitzero"`
	Client    string    `json:"client,omitempty"`
	Orphaned  bool      `json:"orphaned,omitempty"`

	process process.Info
}

// Failure is a planned stub that was not ended.
type Failure struct {
	PID    int    `json:"pid"`
	Reason string `json:"reason"`
}

// Outcome implements catalog.Judged.
func (o Output) Outcome() problem.Outcome {
	if len(o.Failures) > 0 && len(o.Terminated) == 0 {
		return problem.Failed
	}
	return problem.Applied
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{
		catalog.DefinePlanned(catalog.About{
			Name: "roblox_cleanup_stubs", Title: "Clean up StudioMCP processes", Reach: catalog.Listed, Effect: catalog.Permanent,
			Description: "Report old StudioMCP processes that clients left behind, and with apply end them. Never ends the broker.",
			Keywords:    "kill orphan leaked memory",
		}, s.plan),
		catalog.DefinePlanned(catalog.About{Name: "broker_reset", Title: "Reset the broker", Effect: catalog.Permanent}, s.planReset),
	}
}

func (s *Service) plan(ctx context.Context, _ *catalog.Call, in Input) (catalog.Plan[Output], error) {
	out, err := s.choose(ctx, in)
	if err != nil {
		return catalog.Plan[Output]{}, err
	}
	if !in.Apply || len(out.Planned) == 0 {
		return catalog.Plan[Output]{Effect: catalog.Read, Run: func(context.Context) (Output, error) { return out, nil }}, nil
	}
	return catalog.Plan[Output]{
		Preview: preview(out.Planned),
		Run:     func(ctx context.Context) (Output, error) { return s.end(ctx, out), nil },
	}, nil
}

func (s *Service) choose(ctx context.Context, in Input) (Output, error) {
	hours := float64(defaultHours)
	if in.OlderThanHours != nil {
		hours = *in.OlderThanHours
	} else if in.Orphans {
		hours = 0
	}
	if hours < 0 {
		return Output{}, problem.Refuse("bad_arguments", "olderThanHours cannot be negative.").WithFix("Give 0 for stubs of any age.")
	}
	overview, err := s.Inventory.Glance(ctx)
	out := Output{DryRun: !in.Apply, BrokerPID: overview.BrokerPID, Planned: []Planned{}, Terminated: []int{}, Failures: []Failure{}}
	if out.BrokerPID == 0 && len(overview.MCPProcesses) > 0 {
		out.Note = "The broker could not be identified, and any of the StudioMCP processes might be it, so none will be ended."
	}
	for _, stub := range overview.MCPProcesses {
		oldEnough := hours == 0 || time.Since(stub.StartedAt).Hours() >= hours
		if stub.Spare && oldEnough && (stub.Orphaned || !in.Orphans) {
			out.Planned = append(out.Planned, Planned{stub.PID, stub.StartedAt, stub.Client, stub.Orphaned, stub.Process()})
		}
	}
	return out, err
}

func preview(planned []Planned) catalog.Preview {
	shown := catalog.Preview{Summary: summary(len(planned))}
	for _, stub := range planned {
		whose := "its client has gone"
		if !stub.Orphaned {
			whose = cmp.Or(stub.Client, "its client") + " is still running"
			shown.Warning = "A client that still uses one of these loses its connection to Studio until it restarts."
		}
		age := time.Since(stub.StartedAt).Round(time.Second)
		shown.Facts = append(shown.Facts, catalog.Fact{Label: fmt.Sprint("Process ", stub.PID), Value: fmt.Sprintf("%s old; %s", age, whose)})
	}
	return shown
}

func summary(count int) string {
	if count == 1 {
		return "End 1 StudioMCP process"
	}
	return fmt.Sprintf("End %d StudioMCP processes", count)
}

func (s *Service) end(ctx context.Context, out Output) Output {
	defer s.Bus.Publish(inventory.Topic, nil)
	for _, stub := range out.Planned {
		if err := s.endIfStillSpare(ctx, stub.process); err != nil {
			out.Failures = append(out.Failures, Failure{stub.PID, err.Error()})
		} else {
			out.Terminated = append(out.Terminated, stub.PID)
		}
	}
	return out
}

// endIfStillSpare looks again, because the broker's role moves and pids are reused while the person decides.
func (s *Service) endIfStillSpare(ctx context.Context, planned process.Info) error {
	overview, err := s.Inventory.Glance(ctx)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	i := slices.IndexFunc(overview.MCPProcesses, func(stub inventory.Stub) bool { return stub.Process().Same(planned) })
	switch {
	case i < 0:
		return process.ErrGone
	case overview.BrokerPID == planned.PID:
		return errors.New("it has become the broker")
	case !overview.MCPProcesses[i].Spare:
		return errors.New("the broker is moving, and this one may become it")
	default:
		return process.End(ctx, planned)
	}
}
