package doctor

import (
	"context"

	"studio-sidecar/backend/apikey"
)

// CheckKey asks Roblox about the Open Cloud key. Having none is no problem: only uploads need one, and they say so.
func CheckKey(keys *apikey.Service) Check {
	return func(ctx context.Context, exam Exam) (findings []Finding) {
		if !exam.Thorough || !keys.Configured(exam.Caller) {
			return nil
		}
		ctx, cancel := context.WithTimeout(ctx, callPatience)
		defer cancel()
		// The first is the root: a key that has expired also has no scopes.
		if problems := keys.Status(ctx, exam.Caller).Problems; len(problems) > 0 {
			finding := FromError(Warning, problems[0])
			finding.Code = "key_unusable"
			findings = append(findings, finding)
		}
		return findings
	}
}
