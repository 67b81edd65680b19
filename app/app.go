// Package app starts whichever face the command line asks for.
package app

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"studio-sidecar/app/cli"
)

// Main runs the program and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal asks for an orderly end; a second one is not caught.
	context.AfterFunc(ctx, stop)
	return cli.Run(ctx, os.Args[1:])
}
