package playtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/console"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/scenario"
)

// teardownLimit is teardown's own, so that it also runs after a timeout.
const teardownLimit = time.Minute

// run is one playtest under way.
type run struct {
	control
	*plan
	service *Service
	call    *catalog.Call
	output  *watch
	report  *Report
	// started says that the playtest which may be running is this run's to stop.
	inPlay, started bool
	// playtestID is that of the agent's own playtest, once it is known.
	playtestID string
}

func (s *Service) run(ctx context.Context, call *catalog.Call, p *plan) (Report, error) {
	verified, err := s.Mirror.Link.Verify(ctx, call.Studio)
	if err != nil {
		return Report{}, problem.From(err).WithOutcome(problem.Refused)
	}
	release, err := s.Leases.Pin(call.Caller, verified)
	if err != nil {
		return Report{}, err
	}
	r := &run{control: control{s.Mirror.Link, call.Studio}, plan: p, service: s, call: call, inPlay: verified.Playing}
	r.output, r.playtestID = &watch{control: r.control}, verified.PlaytestID
	defer r.settleLease(context.WithoutCancel(ctx))
	defer release()
	if r.report, err = s.Runs.begin(call, p); err != nil {
		return Report{}, problem.From(err).WithOutcome(problem.Refused)
	}
	r.play(ctx)
	lines, blind := r.output.seen()
	lines = console.Collapse(lines)
	s.Console.Locate(call, lines)
	r.judgeOutput(lines, blind)
	r.report.conclude()
	return r.report.brief(), s.Runs.finish(r.report, lines)
}

// settleLease keeps the lease only for a playtest of the agent's that goes on.
func (r *run) settleLease(ctx context.Context) {
	if r.inPlay {
		if now, err := r.link.Verify(ctx, r.studio); err != nil || r.owns(now) {
			r.service.Leases.Seen(now)
			return
		}
	}
	r.service.Leases.Ended(r.studio)
}

func (r *run) play(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	ready := r.prepare(ctx)
	r.output.follow(ctx, r.inPlay, true)
	lasting := context.WithoutCancel(ctx)
	watching, stopWatching := context.WithCancel(lasting)
	var watcher sync.WaitGroup
	watcher.Go(func() { r.output.keepUp(watching) })
	defer watcher.Wait()
	defer stopWatching()

	goingOn := ready
	for _, step := range r.steps {
		goingOn = r.attempt(ctx, step, goingOn)
	}
	closing, cancelClosing := context.WithTimeout(lasting, teardownLimit)
	defer cancelClosing()
	for _, step := range r.teardown {
		r.attempt(closing, step, ready)
	}
	if r.started && (r.stopAfterwards || r.report.firstFailure() != nil) {
		r.stop(lasting)
	}
	r.output.drain(lasting, true)
}

// prepare runs what must hold before the first step.
func (r *run) prepare(ctx context.Context) bool {
	if r.validation != nil && !r.attempt(ctx, *r.validation, true) {
		return false
	}
	err := r.service.RequireSync(ctx, r.call)
	if err == nil && !r.inPlay {
		// Errors are traced to scripts through the mirror, which cannot be read during the playtest.
		_, err = r.service.Mirror.Current(ctx, r.call)
	}
	if err != nil {
		r.report.add(StepResult{Step: "before", Title: "read the place's scripts", Status: Failed, Detail: problem.From(err).Error()})
	}
	return err == nil
}

// attempt records a step, as skipped unless it is to run, and reports whether the next one should.
func (r *run) attempt(ctx context.Context, step plannedStep, toRun bool) bool {
	result := StepResult{Step: step.label, Title: step.Title(), Status: Skipped}
	if !toRun {
		r.report.add(result)
		return false
	}
	r.call.Report(catalog.Progress{Text: result.Title, Done: int64(len(r.report.Steps)), Total: int64(len(r.steps) + len(r.teardown))})
	began, err := time.Now(), ctx.Err()
	if result.Status = Passed; err == nil {
		err = r.perform(ctx, step, &result)
	}
	if result.Millis = time.Since(began).Milliseconds(); err != nil {
		result.Status, result.Detail = Unchecked, r.explain(ctx, err)
	}
	r.report.add(result)
	return result.Status == Passed || (step.ContinueOnFailure && ctx.Err() == nil)
}

func (r *run) explain(ctx context.Context, err error) string {
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Sprintf("The time ran out: the scenario has %s, and its teardown %s more.", r.timeout, teardownLimit)
	case ctx.Err() != nil:
		return "The playtest was cancelled."
	default:
		return problem.From(err).Error()
	}
}

func (r *run) stop(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, teardownLimit)
	defer cancel()
	// A start that seemed to fail may have happened all the same.
	if playing, err := r.playing(ctx); playing || err != nil {
		r.inPlay = true
		r.attempt(ctx, plannedStep{Step: scenario.Step{Kind: scenario.Play, Action: "stop"}, label: "after"}, true)
	}
}

func (r *run) judgeOutput(lines []console.Line, blind string) {
	for _, line := range lines {
		switch line.Level {
		case console.Error:
			r.report.Errors = append(r.report.Errors, line)
		case console.Warning:
			r.report.Warnings = append(r.report.Warnings, line)
		case console.Output, console.Info:
		}
	}
	if !r.failOnErrors && !r.failOnWarnings {
		return
	}
	result := StepResult{Step: "output", Title: "no new errors", Status: Passed}
	var unwanted []console.Line
	if r.failOnErrors {
		unwanted = r.report.Errors
	}
	if r.failOnWarnings {
		result.Title, unwanted = "no new errors or warnings", slices.Concat(unwanted, r.report.Warnings)
	}
	if len(unwanted) > 0 {
		result.Status, result.Detail = Failed, unwanted[0].Text
	} else if blind != "" {
		result.Status, result.Detail = Unchecked, blind
	}
	r.report.add(result)
}
