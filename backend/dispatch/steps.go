package dispatch

import (
	"context"
	"slices"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/problem"
)

// step is a call that is made as part of another. It implements catalog.Step.
type step struct {
	order     order
	effect    catalog.Effect
	previewed []gate.Request
}

// approval is a person's yes to exactly these requests.
type approval struct {
	requests []gate.Request
	decision gate.Decision
}

func (p approval) covers(requests []gate.Request) bool {
	return p.decision.IsConsent() && slices.EqualFunc(p.requests, requests, gate.Request.Same)
}

// Prepare implements catalog.Host.
func (a *attempt) Prepare(ctx context.Context, call catalog.ToolCall) (catalog.Step, error) {
	// A scenario that runs a scenario could name itself.
	if outer := a.order.within; outer != nil && outer.call.Tool != BatchTool {
		return nil, nested(a.call.Tool)
	}
	prepared := &step{order: order{ToolCall: call, within: a}}
	if err := prepared.preview(ctx); err != nil {
		return nil, err
	}
	return prepared, nil
}

// Ask implements catalog.Host.
func (a *attempt) Ask(ctx context.Context, question catalog.Question) (string, error) {
	return a.Gate.Ask(ctx, a.from, question, a.job.waitForCard)
}

func (s *step) preview(ctx context.Context) error {
	trial := s.order.within.attempt(s.order)
	if err := trial.prepare(ctx); err != nil {
		return problem.From(err).WithOutcome(problem.Refused)
	}
	s.effect, s.previewed = trial.plan.Effect, trial.requests
	return nil
}

func (s *step) Effect() catalog.Effect { return s.effect }

func (s *step) Run(ctx context.Context) catalog.Result { return s.run(ctx, nil) }

func (s *step) run(ctx context.Context, following []*step) catalog.Result {
	reply := s.order.within.perform(ctx, s.order, following)
	return catalog.Result{Outcome: reply.Outcome, Value: reply.Result, Problem: reply.Problem, Images: reply.Images}
}

func (a *attempt) steps() (steps []*step) {
	for _, planned := range a.plan.Steps {
		steps = append(steps, planned.(*step)) //nolint:forcetypeassert // Only Prepare makes them.
	}
	return steps
}

// pass returns once the call may run.
func (a *attempt) pass(ctx context.Context, following []*step) (err error) {
	caller, sharing := a.call.Caller, a.steps()
	decision := a.order.approved.decision
	if a.order.approved.covers(a.requests) {
		// The person may have paused everything since.
		err = a.Gate.Check(caller, a.requests...)
	} else {
		requests := a.requests
		if len(following) > 0 && a.Gate.Asks(caller, requests...) {
			for _, next := range a.foresee(ctx, following) {
				requests, sharing = slices.Concat(requests, next.previewed), append(sharing, next)
			}
		}
		decision, err = a.Gate.Pass(ctx, a.from, requests, a.job.waitForCard)
	}
	if err != nil {
		return err
	}
	a.record.Decision = string(decision)
	for _, shared := range sharing {
		shared.order.approved = approval{shared.previewed, decision}
	}
	return nil
}

// foresee previews the calls that a batch has yet to make. One that depends on an earlier call may have
// no preview yet, and gets a card of its own. The batch will end at one that is forbidden.
func (a *attempt) foresee(ctx context.Context, following []*step) (foreseen []*step) {
	for _, next := range following {
		err := next.preview(ctx)
		if err == nil {
			err = a.Gate.Check(a.call.Caller, next.previewed...)
		}
		if gate.IsForbidden(err) {
			break
		}
		if err == nil {
			foreseen = append(foreseen, next)
		}
	}
	return foreseen
}
