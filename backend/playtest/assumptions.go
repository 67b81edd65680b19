package playtest

import (
	"context"
	"fmt"

	"studio-sidecar/backend/capture"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/console"
	"studio-sidecar/backend/selftest"
)

// Assumptions are what the console and captures take Studio to do.
func Assumptions(captures *capture.Service) []selftest.Assumption {
	picture := func(format string) func(context.Context, selftest.Subject) (string, error) {
		return func(ctx context.Context, subject selftest.Subject) (string, error) {
			taken, err := captures.Take(ctx, &catalog.Call{ID: "selftest", Studio: subject.Studio}, capture.Input{Format: format})
			return fmt.Sprintf("%d by %d", taken.Width, taken.Height), err
		}
	}
	return []selftest.Assumption{
		{ID: "log-history", Claim: "LogService's history can be read", Try: readsHistory},
		{ID: "quick-capture", Claim: "screen_capture gives a JPEG", Try: picture("jpeg")},
		{ID: "exact-capture", Claim: "The viewport's pixels can be read", Otherwise: "Captures are JPEG only.", Try: picture("png")},
	}
}

func readsHistory(ctx context.Context, subject selftest.Subject) (string, error) {
	live, err := subject.Link.DataModels(ctx, subject.Studio.StudioID)
	if err != nil {
		return "", err
	}
	reader := console.Reader{Link: subject.Link, Studio: subject.Studio, DataModel: live[0]}
	lines, _, err := reader.Next(ctx, pageBudget)
	return fmt.Sprintf("%d lines", len(lines)), err
}
