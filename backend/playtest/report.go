package playtest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"studio-sidecar/backend/console"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/results"
	"studio-sidecar/backend/scenario"
)

// Status is what became of a step. Only Passed is a pass.
type Status string

// The statuses. Unchecked is a step that could not be done, so that nothing is known.
const (
	Passed    Status = "passed"
	Failed    Status = "failed"
	Unchecked Status = "unchecked"
	Skipped   Status = "skipped"
)

const (
	format      = 1
	longestText = 2000
)

// StepResult is one step of a report.
type StepResult struct {
	// Step is where it stands in the scenario, such as steps[2].
	Step     string   `json:"step"`
	Title    string   `json:"title"`
	Status   Status   `json:"status"`
	Expected string   `json:"expected,omitempty"`
	Actual   string   `json:"actual,omitempty"`
	Detail   string   `json:"detail,omitempty"`
	Pictures []string `json:"pictures,omitempty"`
	Millis   int64    `json:"millis,omitempty"`
}

// Why says in a sentence or two why the step did not pass.
func (s StepResult) Why() string {
	if s.Expected == "" {
		return s.Detail
	}
	return strings.TrimSpace(fmt.Sprintf("Expected: %s. Actual: %s. %s", s.Expected, s.Actual, s.Detail))
}

// Report is a playtest's verdict, with what matters most first.
type Report struct {
	Passed   bool           `json:"passed"`
	Failure  *StepResult    `json:"failure,omitempty"`
	Errors   []console.Line `json:"errors"`
	Warnings []console.Line `json:"warnings,omitempty"`
	Note     string         `json:"note,omitempty"`
	Run
	Steps []StepResult   `json:"steps"`
	Saved map[string]any `json:"saved,omitempty"`
}

// Run says which playtest a report is of.
type Run struct {
	Format   int          `json:"format"`
	ID       string       `json:"runId"`
	Scenario string       `json:"scenario"`
	Place    place.Studio `json:"place"`
	Client   string       `json:"client"`
	Time     time.Time    `json:"time"`
	Millis   int64        `json:"millis"`
	// Artifacts is the folder with report.json, junit.xml, output.log and the pictures.
	Artifacts string `json:"artifacts"`
}

// Outcome implements catalog.Judged.
func (r Report) Outcome() problem.Outcome {
	if r.Passed {
		return problem.Applied
	}
	return problem.Failed
}

func (r *Report) add(step StepResult) {
	for _, text := range []*string{&step.Expected, &step.Actual, &step.Detail} {
		if len(*text) > longestText {
			*text = fmt.Sprintf("%s… (cut from %d bytes)", results.Start([]byte(*text), longestText), len(*text))
		}
	}
	r.Steps = append(r.Steps, step)
}

func (r *Report) firstFailure() *StepResult {
	i := slices.IndexFunc(r.Steps, func(step StepResult) bool { return step.Status == Failed || step.Status == Unchecked })
	if i < 0 {
		return nil
	}
	return new(r.Steps[i])
}

func (r *Report) conclude() {
	r.Failure = r.firstFailure()
	r.Passed, r.Millis = r.Failure == nil, time.Since(r.Time).Milliseconds()
}

// brief is the report cut to what clients pass on whole, least useful parts first.
func (r Report) brief() Report {
	for len(scenario.Text(r)) > results.PageSize {
		r.Note = "This report is shortened. report.json in the artifacts folder has all of it."
		switch {
		case len(r.Saved) > 0 && len(scenario.Text(r.Saved)) > longestText:
			r.Saved = nil
		case len(r.Warnings) > 0:
			r.Warnings = r.Warnings[:len(r.Warnings)/2]
		case len(r.Steps) > len(r.Errors):
			r.Steps = r.Steps[:len(r.Steps)/2]
		case len(r.Errors) > 1:
			r.Errors = r.Errors[:len(r.Errors)/2]
		default:
			return r
		}
	}
	return r
}
