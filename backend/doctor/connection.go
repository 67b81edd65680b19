package doctor

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"studio-sidecar/backend/install"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/studio"
)

const (
	resetFix = "Reset the broker on Studio Sidecar's Studios screen. Only the person can do that."
	// pileSize is how many stubs with living clients are more than a person would have open.
	pileSize = 8
)

// checkConnection follows the way from our stub to Studio, and reports the first break in it.
func (s *Service) checkConnection(_ context.Context, exam Exam) []Finding {
	overview := exam.Studios
	if failure := overview.ListProblem; failure != nil {
		if failure.Code == install.CodeUnavailable {
			return []Finding{FromError(Warning, failure)}
		}
		return []Finding{FromError(Error, failure)}
	}
	unattached := slices.DeleteFunc(slices.Clone(overview.Studios), func(w inventory.Window) bool {
		return w.State != inventory.StateNotAttached || w.TestWindow
	})
	if !slices.ContainsFunc(overview.Studios, func(w inventory.Window) bool { return w.Attached }) {
		return []Finding{s.whyNoneAttached(overview, unattached)}
	}
	if len(unattached) > 0 {
		return []Finding{notAttached(unattached, Warning).
			WithFix("In that window, open the Assistant panel, then ... > Manage MCP Servers, and turn Enable Studio as MCP server off and on.")}
	}
	return nil
}

func (s *Service) whyNoneAttached(overview inventory.Overview, unattached []inventory.Window) Finding {
	broker, leftover := leftoverBroker(overview, unattached)
	switch owner := overview.PortOwner; {
	case owner != nil:
		return Found(Error, "port_taken", "%s (process %d) holds port %d, which StudioMCP needs to reach Studio.", owner.Name, owner.PID, overview.BrokerPort).
			WithFix("Quit that program, or move it to another port.")
	case len(unattached) == 0 && !s.Link.Configured():
		return studioClosed()
	case mayRun(overview) && loggedUnauthorized(install.LogDir(), overview.BrokerPort, time.Now()):
		return Found(Error, "studio_unauthorized", "StudioMCP rejects Studio's token: Studio's log shows 401 Unauthorized.").
			WithFix("Update Studio, then quit it and every AI client, and start Studio again. If that does not help, reset the broker, and see " +
				"Roblox's advice at https://devforum.roblox.com/t/4960526.")
	case leftover != "":
		return Found(afterStartUp(unattached, Error), "broker_leftover", "No Studio is attached, and the broker (process %d) %s.", broker, leftover).WithFix(resetFix)
	case len(unattached) > 0:
		return notAttached(unattached, Error).WithFix("%s Updates can turn it off, and each Roblox account has its own. If it is on, open the Assistant panel. "+
			"If that does not help, reset the broker.", studio.AttachFix)
	default:
		return Found(Info, "studio_closed", "No Studio is attached to StudioMCP: it is closed, or its MCP server is off.").WithFix(studio.AttachFix)
	}
}

func studioClosed() Finding {
	return Found(Info, "studio_closed", "Roblox Studio is not running.").WithFix("Open a place in Studio, or with roblox_open_place.")
}

// mayRun reports whether a Studio could be running. Where its stub shows in the process list, so would it.
func mayRun(overview inventory.Overview) bool {
	visible := func(stub inventory.Stub) bool { return install.IsStub(stub.Process().Name) }
	return len(overview.Studios) > 0 || !slices.ContainsFunc(overview.MCPProcesses, visible)
}

// leftoverBroker says what is suspicious about the broker, if anything is.
func leftoverBroker(overview inventory.Overview, unattached []inventory.Window) (pid int, why string) {
	for _, stub := range overview.MCPProcesses {
		beside := func(w inventory.Window) bool {
			return w.ExecutablePath == "" || stub.ExecutablePath == "" || filepath.Dir(w.ExecutablePath) == filepath.Dir(stub.ExecutablePath)
		}
		switch {
		case stub.Role != inventory.RoleBroker || stub.Own:
		case stub.Orphaned:
			return stub.PID, "was left behind by a client that has gone"
		case len(unattached) > 0 && !slices.ContainsFunc(unattached, beside):
			return stub.PID, "belongs to another version of Studio"
		}
	}
	return 0, ""
}

func notAttached(windows []inventory.Window, severity Severity) Finding {
	labels := make([]string, len(windows))
	for i, w := range windows {
		labels[i] = w.Label()
	}
	cause := "Running, but not attached to StudioMCP: " + strings.Join(labels, "; ") + "."
	if severity = afterStartUp(windows, severity); severity == Info {
		cause += " It may still be starting."
	}
	return Found(severity, "studio_not_attached", "%s", cause)
}

// afterStartUp raises no alarm while every one of the windows may still be loading.
func afterStartUp(windows []inventory.Window, severity Severity) Severity {
	if slices.ContainsFunc(windows, func(w inventory.Window) bool { return time.Since(w.StartedAt) > inventory.StartUpTime }) {
		return severity
	}
	return Info
}

func checkStubs(_ context.Context, exam Exam) []Finding {
	var spare, orphans int
	var memory uint64
	byClient := map[string]int{}
	for _, stub := range exam.Studios.MCPProcesses {
		if !stub.Spare {
			continue
		}
		spare++
		memory += stub.MemoryBytes
		if stub.Orphaned {
			orphans++
		}
		byClient[stub.Client]++
	}
	if spare < pileSize && orphans < pileSize/2 {
		return nil
	}
	shares := []string{fmt.Sprintf("%d whose client has gone", orphans)}
	for _, client := range slices.Sorted(maps.Keys(byClient)) {
		if client != "" {
			shares = append(shares, fmt.Sprintf("%d of %s", byClient[client], client))
		}
	}
	return []Finding{Found(Warning, "stubs_piled_up", "%d spare StudioMCP processes use %d MB: %s.", spare, memory>>20, strings.Join(shares, ", ")).
		WithFix("End them on the Studios screen, or with roblox_cleanup_stubs. Clients that use only Studio Sidecar's entry share one.")}
}
