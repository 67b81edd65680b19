package main

import (
	"fmt"
	"slices"
)

func test() error {
	// Compiling keeps the processors busy while setup waits for downloads.
	if err := together(append(setupSteps(), step{"binaries", buildBinaries})...); err != nil {
		return err
	}
	return inTurn(
		step{"linters", func() error { return lint(nil) }},
		step{"simulator tests", func() error { return goTest(shell{dir: simulatorDir}) }},
		step{"product tests", func() error { return goTest(shell{}) }},
		step{"Windows tests", testUnderWine},
	)
}

// goTest never uses cached results: Go cannot see that a test depends on the binaries that it starts.
func goTest(module shell) error {
	cgo, err := module.lines("go", "env", "CGO_ENABLED")
	if err != nil {
		return err
	}
	argv := []string{"go", "test", "-count=1", "-vet=off"}
	if slices.Contains(cgo, "1") {
		argv = append(argv, "-race")
	} else {
		fmt.Println("The race detector is off, because it needs cgo and a C compiler.")
	}
	return module.run(append(argv, "./...")...)
}
