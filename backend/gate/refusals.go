package gate

import (
	"context"
	"errors"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
)

func denied(reason string) error {
	cause := "The person denied this call, so nothing ran."
	if reason != "" {
		cause += " They said: " + reason
	}
	return problem.Refuse(CodeDenied, "%s", cause).WithFix("Do not repeat it or try another way. Ask what they want instead.")
}

func unanswered(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return problem.Refuse("expired", "Nobody answered within ten minutes, so nothing ran.").
			WithFix("Tell the person that the call needs their approval, then make it again.")
	}
	return problem.Refuse("cancelled", "The call was cancelled before the person answered, so nothing ran.")
}

func nobodyToAsk(caller catalog.Caller, request Request) error {
	refusal := problem.Refuse("needs_approval", "%s needs the person's approval, and there is no way to ask from here.", request.Tool)
	if caller.Face == catalog.FaceCLI {
		return refusal.WithFix("Run it at a terminal, add --yes, or open the Studio Sidecar app.")
	}
	return refusal.WithFix("Ask the person to open the Studio Sidecar app, where they can approve it, then call again.")
}

// refuse reaches agents, so it says whom to ask and never which command would lift the refusal.
func refuse(code, cause string, args ...any) error {
	return problem.Refuse(code, cause, args...).
		WithFix("Ask the person to change this in Studio Sidecar if it is needed. Do not try another way.")
}

func errPaused() *problem.Problem {
	return problem.Refuse(codePaused, "The person has paused all agents.").
		WithFix("Stop, and ask the person to resume them in Studio Sidecar.")
}
