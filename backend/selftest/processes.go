package selftest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"studio-sidecar/backend/install"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/problem"
)

func aboutProcesses() []Assumption {
	return []Assumption{
		{ID: "install", Claim: "StudioMCP is beside Studio", Otherwise: "The stub command is used.", Try: findStub},
		{ID: "process", Claim: "Studio runs under its usual name", Otherwise: "Studios are listed without a pid.", Try: findProcess},
		{ID: "broker", Claim: "The system says which process holds the broker's port", Otherwise: "No stub is ever ended.", Try: findBroker},
		{ID: "title", Claim: `The window is titled "<place> - Roblox Studio"`, Otherwise: "Fewer Studios are matched to their process.", Try: findTitle},
		{ID: "logs", Claim: "Studio's logs are in their usual folder", Otherwise: "The doctor cannot recognise a 401.", Try: findLogs},
	}
}

func findStub(context.Context, Subject) (string, error) {
	command, err := install.StubCommand(nil)
	if problem.Has(err, install.CodeUnavailable) {
		return "", Skip("Studio has no usual folder on this system")
	}
	return strings.Join(command, " "), err
}

func findProcess(_ context.Context, s Subject) (string, error) {
	i := slices.IndexFunc(s.Overview.Studios, func(w inventory.Window) bool { return w.PID != 0 })
	if i < 0 {
		return "", errors.New("no process is named RobloxStudioBeta.exe or RobloxStudio")
	}
	return fmt.Sprint("process ", s.Overview.Studios[i].PID), nil
}

func findBroker(_ context.Context, s Subject) (string, error) {
	if s.Overview.BrokerPID == 0 {
		return "", fmt.Errorf("no process is seen to hold port %d", s.Overview.BrokerPort)
	}
	return fmt.Sprint("process ", s.Overview.BrokerPID), nil
}

func findTitle(_ context.Context, s Subject) (string, error) {
	if runtime.GOOS != "windows" {
		return "", Skip("titles are read only on Windows")
	}
	var titles []string
	for _, w := range s.Overview.Studios {
		if inventory.TitleFits(w.WindowTitle, s.Studio) {
			return w.WindowTitle, nil
		}
		titles = append(titles, w.WindowTitle)
	}
	return "", fmt.Errorf("the titles are %q", titles)
}

func findLogs(context.Context, Subject) (string, error) {
	entries, _ := os.ReadDir(install.LogDir())
	if !slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return strings.Contains(entry.Name(), "Studio") }) {
		return "", errors.New("it holds no log of Studio's")
	}
	return "", nil
}
