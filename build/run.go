package main

import (
	"os"
	"runtime"
)

func runApp() error {
	steps, args := []step{{"binaries", buildBinaries}, buildProgram("demo")}, []string{"terminal"}
	if hasDisplay() {
		steps, args = append(steps, step{"studio-sidecar-window", buildWindow}), []string{"window", binary("studio-sidecar-window")}
	}
	if err := together(steps...); err != nil {
		return err
	}
	return runProgram("demo", args...)
}

func hasDisplay() bool {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return os.Getenv("SSH_CONNECTION") == ""
	}
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

func buildWindow() error {
	err := together(
		step{"Debian packages", func() error { return installDebian(windowPackages) }},
		step{"frontend", buildFrontend},
	)
	if err != nil {
		return err
	}
	sh, linkFlags := shell{}, "-s -w"
	switch runtime.GOOS {
	case "windows":
		linkFlags += " -H windowsgui"
	case "darwin":
		sh = sh.with("CGO_LDFLAGS=-framework UniformTypeIdentifiers")
	}
	return sh.run("go", "build", "-tags", windowTags, "-ldflags", linkFlags, "-o", binary("studio-sidecar-window"), ".")
}

func buildFrontend() error {
	if err := installFrontend(); err != nil {
		return err
	}
	return shell{dir: frontendDir}.quietly("npm", "run", "build")
}
