package main

import (
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
)

func bench(names []string) error {
	if err := together(step{"binaries", buildBinaries}, buildProgram("bench")); err != nil {
		return err
	}
	return runProgram("bench", names...)
}

// The benchmark and the demo are programs of their own, so that the runner works while the product does not compile.
func programPath(name string) string {
	return filepath.Join("build", "cache", filepath.Base(binary(name)))
}

func buildProgram(name string) step {
	return step{name, func() error {
		return shell{}.with(lightCgo()).run("go", "build", "-o", programPath(name), "./build/"+name)
	}}
}

// runProgram passes a request to stop on to the program, and waits while it cleans up.
func runProgram(name string, args ...string) error {
	sh, err := withBinaries()
	if err != nil {
		return err
	}
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(stop)
	program := sh.command(append([]string{programPath(name)}, args...)...)
	program.Stdout = os.Stdout
	if err := program.Start(); err != nil {
		return err
	}
	go func() {
		<-stop
		_ = program.Process.Signal(os.Interrupt) // Windows cannot, but its console has told the program already.
	}()
	return describe([]string{name}, program.Wait())
}

// withBinaries makes the test harness use what is in build/bin.
func withBinaries() (shell, error) {
	dir, err := filepath.Abs(binDir)
	return shell{}.with("STUDIO_SIDECAR_TEST_BIN=" + dir), err
}
