// Build is the project's task runner: go run ./build <task>. See docs/development.md.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

type task struct {
	name      string
	arguments string // empty for a task that takes none
	summary   string
	run       func(args []string) error
}

func tasks() []task {
	return []task{
		{"run", "", "Build and start the app; with no Studio it is simulated, and with no display shown in the terminal", plain(runApp)},
		{"test", "", "Set up, then run the linters and all tests", plain(test)},
		{"wine", "", "Run the tests of the Windows code under Wine", plain(testUnderWine)},
		{"clients", "", "Check that the real Claude Code, Gemini CLI, Codex and opencode connect (large downloads)", plain(testRealClients)},
		{"setup", "", "Install what the linters and tests need", plain(setup)},
		{"bin", "", "Build studio-sidecar and studiosim in build/bin", plain(buildBinaries)},
		{"package", "[windows|linux|macos]...", "Build the installers that this machine can, in build/dist", buildPackages},
		{"check-packages", "", "Install, use and remove the packages in build/dist, and go install from a clone", plain(checkPackages)},
		{"lint", "[go|cross|luau|frontend]... [./package]...", "Run the linters and type checks, or some of them", lint},
		{"fmt", "[go|luau]... [./package]...", "Format the code", format},
		{"generate", "", "Refresh docs/tools.md, the embedded tool list and the frontend's types from the catalogue", plain(generate)},
		{"matrix", "[switch]...", "Run the Studio tests under each value of the simulator's switches", matrix},
		{"bench", "[name]...", "Measure against the speed targets", bench},
	}
}

func plain(run func() error) func([]string) error {
	return func([]string) error { return run() }
}

func main() {
	if err := runTask(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTask(args []string) error {
	all := tasks()
	index := slices.IndexFunc(all, func(t task) bool { return len(args) > 0 && t.name == args[0] })
	if index < 0 {
		return errors.New(usage(all))
	}
	if all[index].arguments == "" && len(args) > 1 {
		return fmt.Errorf("%s takes no arguments", args[0])
	}
	if !exists("build/main.go") {
		return errors.New("run this from the top folder of the checkout: go run ./build " + args[0])
	}
	return all[index].run(args[1:])
}

func usage(all []task) string {
	var text strings.Builder
	text.WriteString("Usage: go run ./build <task>\n")
	for _, t := range all {
		fmt.Fprintf(&text, "\n  %s %s\n      %s", t.name, t.arguments, t.summary)
	}
	return text.String()
}
