package playtest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/project"
	"studio-sidecar/backend/scenario"
)

const defaultTimeoutMs = 120_000

// plan is a scenario that has been checked whole.
type plan struct {
	name, artifactsDir           string
	timeout                      time.Duration
	failOnErrors, failOnWarnings bool
	stopAfterwards               bool
	validation                   *plannedStep
	// steps has the setup too: both end at the first failure.
	steps, teardown []plannedStep
}

type plannedStep struct {
	scenario.Step
	label, tool string
	call        catalog.Step
}

func (s *Service) plan(ctx context.Context, call *catalog.Call, in Input) (planned catalog.Plan[Report], err error) {
	owner, errProject := s.Projects.Of(call, in.Ref)
	if errProject != nil && (in.Project != "" || !problem.Has(errProject, "no_project")) {
		return planned, errProject
	}
	written, err := load(in.Scenario, owner, errProject)
	if err != nil {
		return planned, err
	}
	p := newPlan(written, owner)
	planned.Preview.Summary = fmt.Sprintf("Run the playtest %q", p.name)
	prepare := func(label string, step scenario.Step) (plannedStep, error) {
		ready, err := prepareStep(ctx, call, label, step)
		planned.Preview.Facts = append(planned.Preview.Facts, catalog.Fact{Label: label, Value: ready.Title()})
		if ready.call != nil {
			planned.Steps = append(planned.Steps, ready.call)
		}
		return ready, err
	}
	if in.Validation != "" {
		validation, err := prepare("validation", validationStep(in))
		if p.validation = &validation; err != nil {
			return planned, err
		}
	}
	for _, phase := range written.Phases() {
		list := map[bool]*[]plannedStep{false: &p.steps, true: &p.teardown}[phase.Name == "teardown"]
		for i, step := range phase.Steps {
			ready, err := prepare(fmt.Sprintf("%s[%d]", phase.Name, i), step)
			if *list = append(*list, ready); err != nil {
				return planned, err
			}
		}
	}
	planned.Run = func(ctx context.Context) (Report, error) { return s.run(ctx, call, p) }
	return planned, nil
}

// load returns the inline scenario, the project's of that name, or the smoke test.
func load(given json.RawMessage, owner *project.Project, errProject error) (scenario.Scenario, error) {
	if len(given) == 0 {
		return scenario.Smoke(), nil
	}
	inline, err := scenario.Parse(given)
	switch {
	case err != nil || len(inline.Steps) > 0:
		return inline, err
	case inline.Name == "":
		return scenario.Smoke(), nil
	case errProject != nil:
		return inline, errProject
	}
	file, err := owner.Scenario(inline.Name)
	if err != nil {
		return inline, err
	}
	read, err := scenario.Read(file.Path)
	read.Name = cmp.Or(read.Name, file.Name)
	return read, err
}

func newPlan(written scenario.Scenario, owner *project.Project) *plan {
	p := &plan{name: cmp.Or(strings.TrimSpace(written.Name), "Scenario")}
	var defaults project.Scenarios
	if owner != nil {
		defaults, p.artifactsDir = owner.Config.Scenarios, owner.ArtifactsDir()
	}
	p.timeout = time.Duration(cmp.Or(written.TimeoutMs, defaults.DefaultTimeoutMs, defaultTimeoutMs)) * time.Millisecond
	p.failOnErrors = *cmp.Or(written.FailOnConsoleErrors, defaults.FailOnConsoleErrors, new(true))
	p.failOnWarnings = *cmp.Or(written.FailOnConsoleWarnings, defaults.FailOnConsoleWarnings, new(false))
	p.stopAfterwards = *cmp.Or(written.AlwaysStopPlay, new(true))
	return p
}

func validationStep(in Input) scenario.Step {
	return scenario.Step{Kind: scenario.Tool, Tool: "roblox_validate", Name: "validate " + in.Validation, Arguments: map[string]json.RawMessage{
		"project": json.RawMessage(scenario.Text(in.Project)), "profile": json.RawMessage(scenario.Text(in.Validation)),
	}}
}

func prepareStep(ctx context.Context, call *catalog.Call, label string, step scenario.Step) (ready plannedStep, err error) {
	ready = plannedStep{Step: normalised(step), label: label}
	toolCall, isCall := callFor(ready.Step)
	if !isCall {
		return ready, nil
	}
	ready.tool = toolCall.Name
	if ready.call, err = call.Host.Prepare(ctx, toolCall); err != nil {
		refusal := *problem.From(err)
		refusal.Cause = fmt.Sprintf("Nothing ran, because of %s (%s). %s", label, ready.Title(), refusal.Cause)
		return ready, &refusal
	}
	return ready, nil
}
