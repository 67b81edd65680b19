package main

import (
	"fmt"
	"slices"
	"strings"
)

func lint(args []string) error {
	steps, err := choose(args, linters)
	if err != nil {
		return err
	}
	return inTurn(steps...)
}

func linters(packages []string) []step {
	return []step{
		{"go", func() error { return eachModule(packages, lintForThisSystem) }},
		{"cross", func() error { return eachModule(packages, lintForOtherSystems) }},
		{"luau", lintLuau},
		{"frontend", lintFrontend},
	}
}

func format(args []string) error {
	steps, err := choose(args, func(packages []string) []step {
		return []step{
			{"go", func() error { return eachModule(packages, formatGo) }},
			{"luau", func() error { return stylua() }},
		}
	})
	if err != nil {
		return err
	}
	return inTurn(steps...)
}

// choose picks the steps that args name. No arguments mean every step, and packages alone mean "go".
func choose(args []string, stepsFor func(packages []string) []step) ([]step, error) {
	var names, packages []string
	for _, arg := range args {
		if strings.HasPrefix(arg, ".") {
			packages = append(packages, arg)
		} else {
			names = append(names, arg)
		}
	}
	all := stepsFor(packages)
	if len(args) == 0 {
		return all, nil
	}
	if len(names) == 0 {
		names = []string{"go"}
	}
	var chosen []step
	for _, name := range names {
		index := slices.IndexFunc(all, func(s step) bool { return s.name == name })
		if index < 0 {
			return nil, fmt.Errorf("%q is neither a kind of check nor a package such as ./backend/...; "+
				"go run ./build lists the kinds", name)
		}
		chosen = append(chosen, all[index])
	}
	return chosen, nil
}

func lintFrontend() error {
	if err := installFrontend(); err != nil {
		return err
	}
	npm := func(script string) step {
		return step{script, func() error { return shell{dir: frontendDir}.run("npm", "run", "--silent", script) }}
	}
	return together(npm("lint"), npm("typecheck"))
}
