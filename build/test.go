package main

import (
	"errors"
	"fmt"
	"slices"
)

func test() error {
	// Building and linting need no system packages, so they keep the processors busy while setup waits for downloads.
	setupResult := make(chan error, 1)
	go func() { setupResult <- setup() }()
	checks := inTurn(step{"binaries", buildBinaries}, step{"linters", func() error { return lint(nil) }})
	if err := <-setupResult; err != nil {
		return errors.Join(checks, err)
	}
	return errors.Join(checks, inTurn(testSteps()...))
}

func testSteps() []step {
	return []step{
		{"simulator tests", func() error { return goTest(shell{dir: simulatorDir}) }},
		// Wine slows down with every TCP connection on the machine, and the product tests leave thousands closing.
		{"Windows tests", testUnderWine},
		{"product tests", func() error { return goTest(shell{}) }},
	}
}

// goTest never uses cached results: Go cannot see that a test depends on the binaries that it starts.
func goTest(module shell) error {
	cgo, err := module.lines("go", "env", "CGO_ENABLED")
	if err != nil {
		return err
	}
	argv := []string{"go", "test", "-count=1", "-vet=off", "-timeout=15m"}
	if slices.Contains(cgo, "1") {
		argv = append(argv, "-race")
	} else {
		fmt.Println("The race detector is off, because it needs cgo and a C compiler.")
	}
	return module.run(append(argv, "./...")...)
}
