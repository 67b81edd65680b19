// Package selftest checks, against a running Studio, what Studio Sidecar assumes about it.
package selftest

import (
	"context"
	"errors"
	"slices"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/studio"
)

const tryLimit = 30 * time.Second

// Assumption is one thing that we take to be true of Studio.
type Assumption struct {
	ID    string
	Claim string
	// Otherwise says how we cope when it is false. When empty, we cannot.
	Otherwise string
	// Writes marks one that changes the place for a moment, and so is tried only on request.
	Writes bool
	// Try returns an error when the claim is false, and may add a word on what it found.
	Try func(context.Context, Subject) (detail string, err error)
}

// Subject is the Studio under test.
type Subject struct {
	Link     *studio.Link
	Studio   place.Studio
	Overview inventory.Overview
}

// Skip is the error of an assumption that cannot be tried here.
type Skip string

func (s Skip) Error() string { return string(s) }

// Verdict is how an assumption fared.
type Verdict string

// Differs is a false claim that we cope with; Fails is one that we need.
const (
	Holds   Verdict = "holds"
	Differs Verdict = "differs"
	Fails   Verdict = "fails"
	Skipped Verdict = "skipped"
)

// Result is one assumption's verdict.
type Result struct {
	ID      string  `json:"id"`
	Claim   string  `json:"claim"`
	Verdict Verdict `json:"verdict"`
	Detail  string  `json:"detail,omitempty"`
	// Otherwise is set when the verdict is Differs.
	Otherwise string `json:"otherwise,omitempty"`
	Millis    int64  `json:"millis"`
}

// Report is every result.
type Report struct {
	Place   string   `json:"place"`
	Results []Result `json:"results"`
}

// Outcome implements catalog.Judged.
func (r Report) Outcome() problem.Outcome {
	if slices.ContainsFunc(r.Results, func(result Result) bool { return result.Verdict == Fails }) {
		return problem.Failed
	}
	return problem.Applied
}

// Input names the place to test in.
type Input struct {
	place.Target
}

// Service runs the assumptions.
type Service struct {
	Link      *studio.Link
	Inventory *inventory.Service
	// More are other areas' assumptions, which are tried after this package's.
	More []Assumption
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	run := func(writes bool) func(context.Context, *catalog.Call, Input) (Report, error) {
		return func(ctx context.Context, call *catalog.Call, _ Input) (Report, error) {
			return s.run(ctx, call, writes)
		}
	}
	return []catalog.Operation{
		catalog.Define(catalog.About{Name: "selftest_read", Title: "Test this Studio", Effect: catalog.Read}, run(false)),
		catalog.Define(catalog.About{Name: "selftest_write", Title: "Test this Studio, writing in a scratch folder", Effect: catalog.Write}, run(true)),
	}
}

func (s *Service) run(ctx context.Context, call *catalog.Call, writes bool) (Report, error) {
	if call.Studio.Playing {
		return Report{}, problem.Refuse(studio.CodePlaying, "A playtest is running in %s.", call.Studio.Label()).WithFix("Stop it, then run the test again.")
	}
	overview, err := s.Inventory.Look(ctx)
	if err != nil {
		return Report{}, err
	}
	subject := Subject{Link: s.Link, Studio: call.Studio, Overview: overview}
	report := Report{Place: call.Studio.Label()}
	all := slices.Concat(aboutProcesses(), aboutStudioMCP(), aboutLuau(), aboutEditing(), s.More)
	for i, assumption := range all {
		if ctx.Err() != nil {
			return report, ctx.Err()
		}
		call.Report(catalog.Progress{Text: "Testing Studio", Done: int64(i), Total: int64(len(all))})
		if assumption.Writes && !writes {
			assumption.Try = func(context.Context, Subject) (string, error) { return "", Skip("it writes; add --write") }
		}
		report.Results = append(report.Results, try(ctx, assumption, subject))
	}
	return report, nil
}

func try(ctx context.Context, assumption Assumption, subject Subject) Result {
	ctx, cancel := context.WithTimeout(ctx, tryLimit)
	defer cancel()
	start := time.Now()
	detail, err := assumption.Try(ctx, subject)
	result := Result{ID: assumption.ID, Claim: assumption.Claim, Verdict: Holds, Detail: detail, Millis: time.Since(start).Milliseconds()}
	if err == nil {
		return result
	}
	result.Verdict, result.Detail = Fails, problem.From(err).Cause
	if _, skipped := errors.AsType[Skip](err); skipped {
		result.Verdict = Skipped
	} else if assumption.Otherwise != "" {
		result.Verdict, result.Otherwise = Differs, assumption.Otherwise
	}
	return result
}
