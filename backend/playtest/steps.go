package playtest

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"studio-sidecar/backend/delay"
	"studio-sidecar/backend/lease"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/scenario"
)

const defaultWaitMs = 15_000

// perform does one step, and sets its result's status unless it returns an error.
func (r *run) perform(ctx context.Context, step plannedStep, result *StepResult) error {
	switch step.Kind {
	case scenario.Play:
		if step.Mode == "run" {
			result.Detail = "StudioMCP has no Run mode, so this is Play."
		}
		return r.setPlaying(ctx, step.Action == "start")
	case scenario.Wait:
		return delay.For(ctx, time.Duration(*step.Milliseconds)*time.Millisecond)
	case scenario.WaitForCharacter:
		return r.waitFor(ctx, step, result, func() error {
			has, err := r.hasCharacter(ctx)
			if result.Status = Passed; !has {
				result.Status, result.Expected, result.Actual = Failed, "a character", "none"
			}
			return err
		})
	case scenario.WaitUntil:
		step.Expect = cmp.Or(step.Expect, &scenario.Expectation{Truthy: new(true)})
		return r.waitFor(ctx, step, result, func() error { return r.callTool(ctx, step, result) })
	case scenario.Console:
		return r.checkConsole(ctx, step, result)
	case scenario.Assert:
		value, known := r.report.Saved[step.From]
		if step.From == "" {
			value = scenario.Value(string(step.Value))
		} else if !known {
			return fmt.Errorf("the step that saves %q gave no value", step.From)
		}
		return r.judge(step, value, result)
	default:
		return r.callTool(ctx, step, result)
	}
}

// waitFor tries until the step passes. An error in the code counts as not yet, since what it names may be yet to appear.
func (r *run) waitFor(ctx context.Context, step plannedStep, result *StepResult, try func() error) error {
	limit := time.Duration(cmp.Or(step.TimeoutMs, defaultWaitMs)) * time.Millisecond
	giveUp, fresh := time.Now().Add(limit), *result
	err := poll(ctx, func() (bool, error) {
		*result = fresh
		err := try()
		return result.Status == Passed || time.Now().After(giveUp), err
	})
	if err == nil && result.Status != Passed {
		result.Detail = strings.TrimSpace(fmt.Sprintf("It did not hold within %s. %s", limit, result.Detail))
	}
	return err
}

func (r *run) callTool(ctx context.Context, step plannedStep, result *StepResult) error {
	outcome := step.call.Run(ctx)
	if outcome.Problem != nil {
		return outcome.Problem
	}
	got := read(step.tool, outcome)
	if err := r.keepPictures(step, outcome, result); err != nil {
		return err
	}
	switch {
	case outcome.Outcome != problem.Applied:
		result.Status, result.Detail = Failed, got.failure
		return nil
	case got.partial && (step.Expect != nil || step.SaveAs != ""):
		return problem.New("too_large", "The result is too long to come back whole.").WithFix("Return less.")
	default:
		return r.judge(step, got.value, result)
	}
}

func (r *run) checkConsole(ctx context.Context, step plannedStep, result *StepResult) error {
	r.output.drain(ctx, true)
	lines, blind := r.output.seen()
	var text strings.Builder
	for _, line := range lines {
		// Studio's own Output shows a whole playtest, also once it is back in Edit.
		if step.DataModelType == "" || step.DataModelType == place.Edit || step.DataModelType == line.DataModel {
			text.WriteString(strings.Repeat(line.Text+"\n", max(line.Count, 1)))
		}
	}
	if blind != "" && step.Expect != nil {
		return problem.New("output_missed", "%s", blind)
	}
	return r.judge(step, strings.TrimSuffix(text.String(), "\n"), result)
}

func (r *run) judge(step plannedStep, value any, result *StepResult) error {
	if step.SaveAs != "" {
		r.report.Saved[step.SaveAs] = value
	}
	if step.Expect == nil {
		return nil
	}
	holds, actual, err := step.Expect.Judge(value)
	if !holds {
		result.Status, result.Expected, result.Actual = Failed, step.Expect.String(), actual
	}
	return err
}

func (r *run) setPlaying(ctx context.Context, play bool) error {
	if play == r.inPlay {
		return nil
	}
	beforeSend := func(verified place.Studio) error {
		if !play && !r.owns(verified) {
			return problem.New(lease.CodeHeld, "The person has started a playtest of their own meanwhile, so it was left running.")
		}
		r.started = r.started || play
		return nil
	}
	// A DataModel's output goes with it.
	r.output.drain(ctx, true)
	if err := r.set(ctx, play, beforeSend); err != nil {
		return err
	}
	r.inPlay, r.started = play, r.started && play
	r.output.follow(ctx, play, !play)
	if r.playtestID = ""; !play {
		return nil
	}
	if err := r.awaitAnswers(ctx); err != nil || !r.started {
		return err
	}
	verified, err := r.link.Verify(ctx, r.studio)
	r.playtestID = verified.PlaytestID
	return err
}

// owns reports whether the playtest that runs now is this agent's. Where Studio cannot say, one that it started is.
func (r *run) owns(verified place.Studio) bool {
	return verified.PlaytestID == "" || verified.PlaytestID == r.playtestID || (r.playtestID == "" && r.started)
}
