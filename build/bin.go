package main

import (
	"path/filepath"
	"runtime"
	"sync"

	"studio-sidecar/e2e/toolbox"
)

const (
	binDir       = "build/bin"
	simulatorDir = "testdata/sim"
	frontendDir  = "frontend"
)

func buildBinaries() error {
	return together(step{"studio-sidecar", buildLight}, step{"studiosim", buildSimulator})
}

func buildLight() error {
	return shell{}.with(lightCgo()).run("go", "build", "-ldflags", "-s -w", "-o", binary("studio-sidecar"), ".")
}

// lightCgo keeps C out of the light build, except on macOS, where the tray needs it.
func lightCgo() string {
	if runtime.GOOS == "darwin" {
		return "CGO_ENABLED=1"
	}
	return "CGO_ENABLED=0"
}

func buildSimulator() error {
	if err := prepareSimulator(); err != nil {
		return err
	}
	output := filepath.Join("..", "..", binary("studiosim"))
	return shell{dir: simulatorDir}.with("CGO_ENABLED=0").run("go", "build", "-o", output, ".")
}

// prepareSimulator makes the Luau VM that the simulator embeds; its module does not compile without it.
var prepareSimulator = sync.OnceValue(func() error {
	if err := toolbox.NPMInstall(simulatorDir); err != nil {
		return err
	}
	return shell{dir: simulatorDir}.run("go", "generate", "./...")
})

func binary(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(binDir, name)
}
