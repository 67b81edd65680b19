// Package doctor says why agents cannot work, and what to do about it.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/install"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/settings"
	"studio-sidecar/backend/studio"
)

// Severity says how much a finding matters.
type Severity string

// Error stops work until someone acts. Warning limits it. Info is a normal state that is worth knowing.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Finding is one problem. docs/troubleshooting.md has a section for each code.
type Finding struct {
	Code     string   `json:"code"`
	Severity Severity `json:"severity"`
	Cause    string   `json:"cause"`
	Fix      string   `json:"fix"`
}

// Found describes a finding. The cause is a whole sentence.
func Found(severity Severity, code, cause string, args ...any) Finding {
	return Finding{Code: code, Severity: severity, Cause: fmt.Sprintf(cause, args...)}
}

// FromError turns a failure into a finding.
func FromError(severity Severity, err error) Finding {
	failure := problem.From(err)
	return Finding{Code: failure.Code, Severity: severity, Cause: failure.Cause, Fix: cmp.Or(failure.Fix, "Try again. If it persists, send us the doctor's report.")}
}

// WithFix adds the next step.
func (f Finding) WithFix(fix string, args ...any) Finding {
	f.Fix = fmt.Sprintf(fix, args...)
	return f
}

// Exam is what every check is given.
type Exam struct {
	Caller  catalog.Caller
	Studios inventory.Overview
	// Thorough allows Luau calls and requests to Roblox. The banner and the tray, which look all the time, do not.
	Thorough bool
}

// Check looks at one area. It reports a root cause, and nothing that merely follows from it.
type Check func(context.Context, Exam) []Finding

// Diagnosis is the result of every check.
type Diagnosis struct {
	// OK means that a place can be reached and nothing is an error.
	OK      bool   `json:"ok"`
	Summary string `json:"summary"`
	// Problems has the most severe first.
	Problems []Finding `json:"problems"`
	// Places is how many are connected.
	Places int `json:"places"`
}

// Service runs the checks.
type Service struct {
	Settings  *settings.Service
	Link      *studio.Link
	Inventory *inventory.Service
	// Checks are the other areas' checks, which run beside those of the connection.
	Checks []Check
	// Redact removes known secrets from a text.
	Redact func(string) string
	// LogFile is the hub's log, whose end goes into the report.
	LogFile string
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	diagnose := func(thorough bool) func(context.Context, *catalog.Call, catalog.None) (Diagnosis, error) {
		return func(ctx context.Context, call *catalog.Call, _ catalog.None) (Diagnosis, error) {
			_, diagnosis, err := s.examine(ctx, call.Caller, thorough)
			if !thorough && s.Settings.Current().UploadsOnly {
				aboutKey := slices.DeleteFunc(diagnosis.Problems, func(f Finding) bool { return !strings.HasPrefix(f.Code, "key_") })
				diagnosis = diagnosisOf(diagnosis.Places, aboutKey)
			}
			return diagnosis, err
		}
	}
	return []catalog.Operation{
		catalog.Define(catalog.About{
			Name: "roblox_doctor", Title: "Diagnose the connection", Reach: catalog.Listed, Effect: catalog.Read,
			Description: "Find out why Studio or uploads do not work. Gives each problem's cause and fix, to pass on to the person.",
			Keywords:    "troubleshoot health check broken disconnected why",
		}, diagnose(true)),
		catalog.Define(catalog.About{Name: "doctor_glance", Title: "Diagnose without disturbing Studio", Effect: catalog.Read}, diagnose(false)),
		catalog.Define(catalog.About{Name: "doctor_report", Title: "Write a report to share", Effect: catalog.Read}, s.report),
	}
}

func (s *Service) examine(ctx context.Context, caller catalog.Caller, thorough bool) (Exam, Diagnosis, error) {
	overview, err := s.Inventory.Look(ctx)
	if err != nil {
		return Exam{}, Diagnosis{}, err
	}
	exam := Exam{Caller: caller, Studios: overview, Thorough: thorough}
	checks := append([]Check{s.checkConnection, s.checkPlaces, checkStubs, checkBinding}, s.Checks...)
	found := make([][]Finding, len(checks))
	var checking sync.WaitGroup
	for i, check := range checks {
		checking.Go(func() { found[i] = check(ctx, exam) })
	}
	checking.Wait()
	return exam, diagnosisOf(len(overview.Places()), slices.Concat(found...)), ctx.Err()
}

func diagnosisOf(places int, findings []Finding) Diagnosis {
	order := []Severity{Error, Warning, Info}
	d := Diagnosis{Places: places, Problems: append([]Finding{}, findings...)}
	slices.SortStableFunc(d.Problems, func(a, b Finding) int { return slices.Index(order, a.Severity) - slices.Index(order, b.Severity) })
	d.OK = places > 0 && (len(findings) == 0 || d.Problems[0].Severity != Error)
	switch places {
	case 0:
		d.Summary = "No place is connected"
	case 1:
		d.Summary = "1 place connected"
	default:
		d.Summary = fmt.Sprintf("%d places connected", places)
	}
	return d
}

// WhyNone names the cause of an empty Studio list, for the call that met it.
func (s *Service) WhyNone(ctx context.Context) *problem.Problem {
	// The commonest cause needs no table of connections, which macOS is slow to give.
	if studios, _, err := install.Running(ctx); err == nil && len(studios) == 0 && !s.Link.Configured() {
		return studioClosed().problem()
	}
	overview, err := s.Inventory.Around(ctx, nil)
	findings := s.checkConnection(ctx, Exam{Studios: overview})
	if err != nil || len(findings) == 0 {
		return nil
	}
	return findings[0].problem()
}

func (f Finding) problem() *problem.Problem {
	return problem.New(f.Code, "%s", f.Cause).WithFix("%s", f.Fix)
}
