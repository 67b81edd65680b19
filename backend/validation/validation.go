// Package validation runs a project's own checks: formatters, linters, builds and tests.
package validation

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/project"
	"studio-sidecar/backend/projects"
	"studio-sidecar/backend/store"
)

// Status is the verdict on a profile or on one check.
type Status string

// A profile has one of the first three. Only Passed is a pass.
const (
	Passed        Status = "passed"
	Failed        Status = "failed"
	NotConfigured Status = "not-configured"
	TimedOut      Status = "timed-out"
	NotRun        Status = "not-run"
)

// Result is what came of a profile.
type Result struct {
	Status  Status    `json:"status"`
	Profile string    `json:"profile"`
	Note    string    `json:"note,omitempty"`
	Time    time.Time `json:"time"`
	Checks  []Check   `json:"checks"`
}

// Outcome implements catalog.Judged.
func (r Result) Outcome() problem.Outcome {
	if r.Status == Passed {
		return problem.Applied
	}
	return problem.Failed
}

// Input names a profile.
type Input struct {
	projects.Ref
	Profile string `json:"profile,omitempty" jsonschema:"A profile or a single command of the project. Default: its default profile."`
}

// Service offers roblox_validate, and remembers each project's last result.
type Service struct {
	projects *projects.Service
	last     store.Table[Result]
	bus      *events.Bus
}

// New returns the service.
func New(db *store.DB, known *projects.Service, bus *events.Bus) *Service {
	return &Service{projects: known, last: store.NewTable[Result](db, "validations"), bus: bus}
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{catalog.DefinePlanned(catalog.About{
		Name: "roblox_validate", Title: "Run the project's checks", Reach: catalog.Searchable, Effect: catalog.Write,
		Description: "Run the checks that the project configures, such as StyLua, selene or rojo build, and return each one's output. " +
			`Only status "passed" is a pass.`,
		Keywords: "validation lint format typecheck test profile stylua selene",
	}, func(_ context.Context, call *catalog.Call, in Input) (catalog.Plan[Result], error) {
		p, err := s.projects.Of(call, in.Ref)
		if err != nil {
			return catalog.Plan[Result]{}, err
		}
		return s.Plan(call, p, in.Profile)
	})}
}

// Plan checks that a profile exists and may run. An empty profile is the default one.
func (s *Service) Plan(call *catalog.Call, p *project.Project, profile string) (plan catalog.Plan[Result], err error) {
	profile = cmp.Or(profile, p.Config.Validation.DefaultProfile, "default")
	commands, err := commandsOf(p.Config.Validation, profile)
	if err != nil {
		return plan, err
	}
	plan.Preview.Summary = "Run the checks of " + p.Name()
	for _, command := range commands {
		plan.Preview.Facts = append(plan.Preview.Facts, catalog.Fact{Label: "Runs", Value: command.Line()})
	}
	plan.Run = func(ctx context.Context) (Result, error) { return s.run(ctx, call, p, profile, commands) }
	if len(commands) == 0 {
		plan.Effect = catalog.Read
		return plan, nil
	}
	return plan, s.projects.Trust(p)
}

func commandsOf(config project.Validation, profile string) (commands []project.Command, err error) {
	names, isProfile := config.Profiles[profile]
	if len(config.Commands) == 0 || !isProfile && profile == "default" {
		return config.Commands, nil
	}
	if !isProfile {
		names = []string{profile}
	}
	for _, name := range names {
		i := slices.IndexFunc(config.Commands, func(command project.Command) bool { return command.Name == name })
		if i < 0 {
			return nil, problem.Refuse("no_profile", "The project has no validation profile or command named %q.", profile).
				WithFix("Its profiles are %s.", strings.Join(Profiles(config), ", "))
		}
		commands = append(commands, config.Commands[i])
	}
	return commands, nil
}

// Profiles lists the names of a project's profiles.
func Profiles(config project.Validation) []string {
	if len(config.Profiles) == 0 && len(config.Commands) > 0 {
		return []string{"default"}
	}
	return slices.Sorted(maps.Keys(config.Profiles))
}

func (s *Service) run(ctx context.Context, call *catalog.Call, p *project.Project, profile string, commands []project.Command) (Result, error) {
	result := Result{Status: Passed, Profile: profile, Time: time.Now(), Checks: []Check{}}
	if len(commands) == 0 {
		result.Status, result.Note = NotConfigured, "Nothing was checked. Add validation commands to "+project.ConfigFile+"."
		return result, nil
	}
	// A transaction may have changed one of the programs since the plan was made.
	if err := s.projects.Trust(p); err != nil {
		return result, err
	}
	stopped := false
	for i, command := range commands {
		check := Check{Name: command.Name, Status: NotRun}
		if !stopped {
			call.Report(catalog.Progress{Text: "Running " + command.Name, Done: int64(i), Total: int64(len(commands))})
			check = runCheck(ctx, p, call.Caller.Path, command)
		}
		if check.Status != Passed {
			result.Status, stopped = Failed, stopped || !command.ContinueOnFailure
		}
		if ctx.Err() != nil {
			return result, ctx.Err()
		}
		result.Checks = append(result.Checks, check)
	}
	defer s.bus.Publish(projects.Topic, nil)
	return result, s.last.Put(p.Dir, result)
}

// Last returns a project's latest result, or nil.
func (s *Service) Last(dir string) *Result {
	if result, found, err := s.last.Get(dir); found && err == nil {
		return &result
	}
	return nil
}
