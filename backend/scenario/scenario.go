// Package scenario reads and checks playtest scenarios.
package scenario

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"studio-sidecar/backend/jsonfile"
	"studio-sidecar/backend/problem"
)

const (
	mostSteps                       = 500
	shortestTimeout, longestTimeout = 1000, 30 * 60_000
)

// Format is the whole format in brief, for errors.
const Format = `A scenario is {name?, setup?, steps, teardown?, timeoutMs?, failOnConsoleErrors?, failOnConsoleWarnings?, alwaysStopPlay?}. ` +
	`A step is {kind, continueOnFailure?} and, by kind: play{action:start|stop}, wait{milliseconds}, waitForCharacter, ` +
	`luau or waitUntil{code, dataModelType?, expect?, saveAs?}, tool{tool, arguments?, expect?, saveAs?}, capture{name?}, console{expect?}, ` +
	`navigate{target}, keyboard{key|actions}, mouse{target|actions}, assert{value|from, expect}. ` +
	`expect is {jsonPath?, equals?, truthy?, contains?, matches?, not?}.`

// Scenario is one playtest.
type Scenario struct {
	Schema                string `json:"$schema,omitempty"`
	Version               int    `json:"version,omitempty"`
	Name                  string `json:"name,omitempty"`
	Description           string `json:"description,omitempty"`
	TimeoutMs             int    `json:"timeoutMs,omitempty"`
	Setup                 []Step `json:"setup,omitempty"`
	Steps                 []Step `json:"steps"`
	Teardown              []Step `json:"teardown,omitempty"`
	FailOnConsoleErrors   *bool  `json:"failOnConsoleErrors,omitempty"`
	FailOnConsoleWarnings *bool  `json:"failOnConsoleWarnings,omitempty"`
	AlwaysStopPlay        *bool  `json:"alwaysStopPlay,omitempty"`
}

// Phase is one of a scenario's three lists.
type Phase struct {
	Name  string
	Steps []Step
}

// Phases are in the order in which they run.
func (s Scenario) Phases() []Phase {
	return []Phase{{"setup", s.Setup}, {"steps", s.Steps}, {"teardown", s.Teardown}}
}

// Smoke plays, waits for the character and a moment more, and stops.
func Smoke() Scenario {
	return Scenario{Name: "Smoke test", Steps: []Step{
		{Kind: Play, Action: "start"}, {Kind: WaitForCharacter}, {Kind: Wait, Milliseconds: new(1500)}, {Kind: Play, Action: "stop"},
	}}
}

// Parse reads an inline scenario. One with a name and nothing else is returned unchecked, with no steps.
func Parse(text json.RawMessage) (s Scenario, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&s); err == nil && Text(s) != Text(Scenario{Name: s.Name}) {
		var at []any
		if at, err = s.check(); len(at) == 2 {
			err = fmt.Errorf("in %s[%d], %w", at[0], at[1], err)
		}
	}
	if err != nil {
		return s, problem.Refuse("bad_scenario", "The scenario is wrong: %s.", strings.TrimPrefix(err.Error(), "json: ")).WithFix("%s", Format)
	}
	return s, nil
}

// Read reads a scenario file, which may have comments.
func Read(path string) (s Scenario, err error) {
	document, err := jsonfile.Read(path)
	if err == nil {
		err = document.Decode(document.Root, &s)
	}
	if err != nil {
		return s, err
	}
	if at, err := s.check(); err != nil {
		return s, document.Find(at...).Fault("%v", err)
	}
	return s, nil
}

// check returns the first fault, and the keys that lead to it.
func (s Scenario) check() (at []any, err error) {
	switch {
	case s.Version > 1 || s.Version < 0:
		return []any{"version"}, fmt.Errorf("version must be 1, not %d", s.Version)
	case s.TimeoutMs != 0 && (s.TimeoutMs < shortestTimeout || s.TimeoutMs > longestTimeout):
		return []any{"timeoutMs"}, fmt.Errorf("timeoutMs must be from %d to %d", shortestTimeout, longestTimeout)
	case len(s.Steps) == 0:
		return []any{"steps"}, fmt.Errorf("steps must have from 1 to %d steps", mostSteps)
	}
	saved := map[string]bool{}
	for _, phase := range s.Phases() {
		if len(phase.Steps) > mostSteps {
			return []any{phase.Name}, fmt.Errorf("%s may have at most %d steps", phase.Name, mostSteps)
		}
		for i, step := range phase.Steps {
			if err := step.check(saved); err != nil {
				return []any{phase.Name, i}, err
			}
			saved[step.SaveAs] = true
		}
	}
	return nil, nil
}
