package main

import (
	"slices"
	"sync"

	"studio-sidecar/e2e/toolbox"
)

func setup() error {
	return together(setupSteps()...)
}

func setupSteps() []step {
	return []step{
		{"Debian packages", func() error { return installDebian(slices.Concat(windowPackages, testPackages, winePackages())) }},
		{"frontend packages", installFrontend},
		{"Luau VM", prepareSimulator},
		{"golangci-lint", install(toolbox.GolangciLint)},
		{"selene", install(toolbox.Selene)},
		{"StyLua", install(toolbox.StyLua)},
		{"MCP Inspector", install(toolbox.Inspector)},
		{"Luau library", install(toolbox.Library)},
	}
}

func install[T any](find func() (T, error)) func() error {
	return func() error {
		_, err := find()
		return err
	}
}

var installFrontend = sync.OnceValue(func() error { return toolbox.NPMInstall(frontendDir) })
