// Studiosim stands in for Roblox Studio, StudioMCP and Open Cloud, none of which run where the tests do.
package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"studiosim/cloud"
	"studiosim/options"
	"studiosim/rojo"
	"studiosim/stub"
	"studiosim/studio"
	"studiosim/switches"
)

// commands maps each subcommand to a function that takes the arguments after its name.
var commands = map[string]func(args []string) error{
	"cloud":    cloud.Run,
	"mcp":      stub.Run,
	"rojo":     rojo.Run,
	"studio":   studio.Run,
	"switches": switches.Print,
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "studiosim:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) > 0 && commands[args[0]] != nil {
		return commands[args[0]](args[1:])
	}
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	switch strings.TrimSuffix(filepath.Base(executable), ".exe") {
	case "RobloxStudioBeta", "RobloxStudio":
		return studio.RunInstalled(executable, args)
	case "StudioMCP":
		o, err := options.Beside(executable)
		if err != nil {
			return err
		}
		return stub.Serve(o)
	}
	return fmt.Errorf("name a command: %s", strings.Join(slices.Sorted(maps.Keys(commands)), ", "))
}
