// Demo starts what "go run ./build run" has built: "demo terminal", or "demo window PROGRAM".
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"

	"studio-sidecar/backend/install"
	"studio-sidecar/e2e/harness"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 1 && args[0] == "terminal" {
		return harness.Program(ctx, tour)
	}
	if len(args) != 2 || args[0] != "window" {
		return errors.New("usage: demo terminal | demo window PROGRAM")
	}
	window, err := filepath.Abs(args[1])
	if err != nil {
		return err
	}
	if !hasStudio() {
		return harness.Program(ctx, func(t harness.T) { simulatedWindow(t, window) })
	}
	fmt.Println("Opening Studio Sidecar. It stays in the tray after its window closes.")
	app := exec.Command(window)
	app.Stdout, app.Stderr = os.Stdout, os.Stderr
	return app.Run()
}

// hasStudio also counts a Studio under Wine or WSL, which the user names by its stub.
func hasStudio() bool {
	_, err := install.StudioExecutable(os.Getenv("ROBLOX_STUDIO_PATH"))
	return err == nil || os.Getenv("STUDIO_SIDECAR_STUB") != ""
}
