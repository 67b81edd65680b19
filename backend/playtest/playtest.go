// Package playtest runs a scenario in Studio and gives a verdict.
package playtest

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"mime"
	"os"
	"path/filepath"
	"slices"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/console"
	"studio-sidecar/backend/lease"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/projects"
	"studio-sidecar/backend/scenario"
)

// Input names a place and what to do in it.
type Input struct {
	place.Target
	projects.Ref
	Scenario   json.RawMessage `json:"scenario,omitempty" jsonschema:"{name} for one of the project's, or {steps, setup?, teardown?}. Steps: {kind:play, action:start|stop}, {kind:wait, milliseconds}, {kind:luau|waitUntil, code, dataModelType?, expect?:{equals|truthy|contains|matches}}, {kind:navigate|mouse, target}, {kind:keyboard, key}, waitForCharacter, capture, console, tool, assert."`
	Validation string          `json:"validation,omitempty" jsonschema:"A validation profile to pass first."`
}

// Expand implements catalog.Abbreviated: a bare name stands for {name}.
func (Input) Expand(arguments map[string]json.RawMessage) {
	var name string
	if json.Unmarshal(arguments["scenario"], &name) == nil && !json.Valid([]byte(name)) {
		arguments["scenario"] = json.RawMessage(scenario.Text(map[string]string{"name": name}))
	}
}

// Service offers roblox_playtest, and past runs to the person.
type Service struct {
	Mirror   *mirror.Mirror
	Console  *console.Service
	Projects *projects.Service
	Leases   *lease.Playtests
	Runs     *Runs
	// RequireSync fails when a Rojo project's files have not reached the place.
	RequireSync func(context.Context, *catalog.Call) error
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{
		catalog.DefinePlanned(catalog.About{
			Name: "roblox_playtest", Title: "Run a playtest", Reach: catalog.Listed, Effect: catalog.Write,
			Description: "Play the game and get a verdict: passed, the failing step, and new errors with script and line. " +
				"With no scenario: play, wait for the character, report errors, stop.",
			Keywords: "test run game play smoke scenario verify works",
		}, s.plan),
		catalog.Define(catalog.About{Name: "playtests_list", Title: "List playtests", Effect: catalog.Read}, s.list),
		catalog.Define(catalog.About{Name: "playtests_show", Title: "Show a playtest", Effect: catalog.Read}, s.show),
	}
}

// Overview is what can be run, and what has been, newest first.
type Overview struct {
	Scenarios []Available `json:"scenarios"`
	Runs      []Listed    `json:"runs"`
}

// Available is a scenario of a known project.
type Available struct {
	Name    string `json:"name"`
	Project string `json:"project"`
}

func (s *Service) list(context.Context, *catalog.Call, catalog.None) (all Overview, err error) {
	for _, dir := range s.Projects.Dirs() {
		// The Projects screen explains one that cannot be loaded.
		if known, err := s.Projects.Load(dir); err == nil {
			for _, file := range known.Scenarios() {
				all.Scenarios = append(all.Scenarios, Available{Name: file.Name, Project: dir})
			}
		}
	}
	all.Runs, err = s.Runs.table.All("")
	slices.Reverse(all.Runs)
	return all, err
}

// ShowInput names a run.
type ShowInput struct {
	RunID string `json:"runId"`
}

// Shown is a whole report, with its pictures as data URLs by file name.
type Shown struct {
	Report   Report            `json:"report"`
	Pictures map[string]string `json:"pictures"`
}

func (s *Service) show(_ context.Context, _ *catalog.Call, in ShowInput) (Shown, error) {
	shown := Shown{Pictures: map[string]string{}}
	listed, found, err := s.Runs.table.Get(in.RunID)
	var saved []byte
	if found && err == nil {
		saved, err = os.ReadFile(filepath.Join(listed.Artifacts, ReportFile))
	}
	if err != nil || json.Unmarshal(saved, &shown.Report) != nil {
		return shown, problem.New("no_such_run", "The report of that playtest is no longer there.").WithFix("Run it again.")
	}
	for _, step := range shown.Report.Steps {
		for _, name := range step.Pictures {
			if data, err := os.ReadFile(filepath.Join(listed.Artifacts, filepath.Base(name))); err == nil {
				shown.Pictures[name] = "data:" + mime.TypeByExtension(filepath.Ext(name)) + ";base64," + base64.StdEncoding.EncodeToString(data)
			}
		}
	}
	return shown, nil
}
