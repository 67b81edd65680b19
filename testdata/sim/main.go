// Studiosim stands in for Roblox Studio, StudioMCP and Open Cloud, none of which run where the tests do.
package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"studiosim/cloud"
)

// commands maps each subcommand to a function that takes the arguments after its name.
var commands = map[string]func(args []string) error{
	"cloud": cloud.Run,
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
	return fmt.Errorf("name a command: %s", strings.Join(slices.Sorted(maps.Keys(commands)), ", "))
}
