// Package problem describes failures as data: a stable code, the cause and the next step.
package problem

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Outcome says what became of a call.
type Outcome string

// The outcomes. After Refused nothing ran; after Indeterminate it may have.
const (
	Applied       Outcome = "applied"
	Failed        Outcome = "failed"
	Refused       Outcome = "refused"
	Indeterminate Outcome = "indeterminate"
)

// Problem is an error that a person or an agent can act on.
type Problem struct {
	Code    string  `json:"code"`
	Outcome Outcome `json:"outcome"`
	Cause   string  `json:"cause"`
	Fix     string  `json:"fix,omitempty"`
	// Details is what a program needs in order to go on, such as the candidates of an ambiguous target.
	Details any `json:"details,omitempty"`
}

// New describes a failure. The cause is a whole sentence.
func New(code, cause string, args ...any) *Problem {
	return &Problem{Code: code, Outcome: Failed, Cause: fmt.Sprintf(cause, args...)}
}

// Refuse describes a call that was stopped before it did anything.
func Refuse(code, cause string, args ...any) *Problem {
	return New(code, cause, args...).WithOutcome(Refused)
}

// WithFix adds the next step.
func (p *Problem) WithFix(fix string, args ...any) *Problem {
	changed := *p
	changed.Fix = fmt.Sprintf(fix, args...)
	return &changed
}

// WithDetails adds data for programs.
func (p *Problem) WithDetails(details any) *Problem {
	changed := *p
	changed.Details = details
	return &changed
}

// WithOutcome gives the same problem with another outcome.
func (p *Problem) WithOutcome(outcome Outcome) *Problem {
	changed := *p
	changed.Outcome = outcome
	return &changed
}

func (p *Problem) Error() string {
	return strings.TrimSpace(p.Cause + " " + p.Fix)
}

// Has reports whether err is a problem with this code.
func Has(err error, code string) bool {
	p, ok := errors.AsType[*Problem](err)
	return ok && p.Code == code
}

// From returns the problem inside err, or describes a plain error as one.
func From(err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	if errors.Is(err, context.Canceled) {
		return New("cancelled", "The call was cancelled.")
	}
	return New("failed", "%s.", strings.TrimSuffix(err.Error(), "."))
}
