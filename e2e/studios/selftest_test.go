//go:build unix

package studios_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"studio-sidecar/backend/selftest"
	"studio-sidecar/e2e/harness"
)

// runSelftest returns the exit code, and the ids of the assumptions by verdict.
func runSelftest(t *testing.T, w *harness.World, flags ...string) (int, map[selftest.Verdict][]string) {
	t.Helper()
	result := w.CLI(append([]string{"selftest", "--json"}, flags...)...)
	var report selftest.Report
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil || len(report.Results) == 0 {
		t.Fatalf("%+v", result)
	}
	byVerdict := map[selftest.Verdict][]string{}
	for _, r := range report.Results {
		byVerdict[r.Verdict] = append(byVerdict[r.Verdict], r.ID)
	}
	return result.Code, byVerdict
}

func TestSelftestHoldsOnTheNewestStudioAndLeavesNothing(t *testing.T) {
	w, roblox := installed(t)
	studio := roblox.Open(obby)

	code, verdicts := runSelftest(t, w)
	equal(t, "exit code and failures", []any{code, verdicts[selftest.Fails]}, []any{0, []string{}})
	mentions(t, fmt.Sprint(verdicts[selftest.Holds]), "process", "broker", "logs", "guard", "reply-limit", "stale-id", "bytes", "encoding", "undo")
	mentions(t, fmt.Sprint(verdicts[selftest.Skipped]), "write-instances")
	equal(t, "changes", studio.Stats().Mutations, 0)

	equal(t, "writes with no approval", w.CLI("selftest", "--write", "--place", "1001").Code, 2)
	code, verdicts = runSelftest(t, w, "--write", "--place", "1001", "--yes")
	equal(t, "exit code", code, 0)
	mentions(t, fmt.Sprint(verdicts[selftest.Holds]), "write-instances", "write-scripts", "write-large", "write-plugin-gui")
	equal(t, "what is left", studio.Luau(`return game:FindFirstChild("StudioSidecarSelftest", true)`), "nil")
	mentions(t, w.MustCLI("selftest"), "holds", " ms  Code may yield", "0 fail")
}

func TestSelftestTellsWhatDiffersFromWhatFails(t *testing.T) {
	t.Parallel()
	w, studio, _ := harness.Ready(t, harness.Harshest, obby, "--set", "reply-limit=20000", "--set", "request-limit=150000")
	code, verdicts := runSelftest(t, w, "--write", "--place", "1001")
	equal(t, "exit code and failures", []any{code, verdicts[selftest.Fails]}, []any{0, []string{}})
	mentions(t, fmt.Sprint(verdicts[selftest.Differs]), "list", "reply-limit", "large-request", "shared", "loadstring", "encoding", "write-scripts")

	studio.Post("/set?source-access=off")
	code, verdicts = runSelftest(t, w)
	equal(t, "exit code and failures", []any{code, verdicts[selftest.Fails]}, []any{1, []string{"source"}})
}
