package main

import (
	"errors"
	"runtime"
)

// checkPackages installs, uses and removes what the package task has left in build/dist.
func checkPackages() error {
	if runtime.GOOS != "linux" {
		return errors.New("this task needs Linux, where the .deb and a throwaway Wine prefix can be installed")
	}
	if !exists(distDir + "/" + checksumFile) {
		return errors.New("there are no packages yet: run go run ./build package")
	}
	if err := installDebian(winePackages()); err != nil {
		return err
	}
	enabled := []string{"STUDIO_SIDECAR_TEST_PACKAGES=1", "CGO_ENABLED=0"}
	goTest := []string{"go", "test", "-count=1", "-vet=off", "-v", "-run", "TestPackage", "./e2e/packages"}
	underWine := func(wine shell, _ string) error {
		// The test starts only what it installs, so the harness must build nothing.
		return wine.with(enabled...).with("GOOS=windows", "STUDIO_SIDECAR_TEST_BIN=.").run(append(goTest, "-exec", "wine")...)
	}
	return inTurn(
		step{"checksums", func() error { return shell{dir: distDir}.run("sha256sum", "--check", checksumFile) }},
		step{"Windows installer", func() error { return inWinePrefix(underWine) }},
		step{"Linux packages", func() error { return shell{}.with(enabled...).run(goTest...) }},
	)
}
