package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// winePackages run the Windows build on Linux. Wine runs it only on x86-64.
func winePackages() []string {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return nil
	}
	return []string{"wine", "wine64", "gcc-mingw-w64-x86-64-win32"}
}

// testUnderWine runs the tests of the code that differs on Windows, in a Wine prefix of their own.
func testUnderWine() error { return inWinePrefix(runWindowsTests) }

// inWinePrefix gives work a throwaway Wine, and a folder that goes with it.
func inWinePrefix(work func(wine shell, dir string) error) error {
	if winePackages() == nil {
		fmt.Println("Skipped: the Windows tests run under Wine only on x86-64 Linux.")
		return nil
	}
	dir, err := os.MkdirTemp("", "sidecar-wine-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	prefix := filepath.Join(dir, "prefix")
	wine := shell{}.with("WINEPREFIX="+prefix, "WINEDEBUG=-all", "LANG=C.UTF-8", "DISPLAY=",
		"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=")
	stopWine := func() { _ = wine.quietly("wineserver", "--kill") } // It fails when Wine has already stopped.
	defer stopWine()

	if err := preparePrefix(wine, prefix); err != nil {
		return err
	}
	stopWine() // The graphics driver is chosen at start.
	return work(wine, dir)
}

func runWindowsTests(wine shell, dir string) error {
	overlay, err := writeWineOverlay(dir)
	if err != nil {
		return err
	}
	windows := wine.with("GOOS=windows", "CGO_ENABLED=0")
	// One package at a time, because they share a desktop.
	goTest := []string{"go", "test", "-count=1", "-vet=off", "-p=1", "-timeout=3m", "-exec", "wine"}
	parts := windows.run(append(goTest, "-overlay", overlay, "./platform/...", "./backend/install", "./backend/clients")...)
	if err := buildForWindows(windows, dir); err != nil {
		return errors.Join(parts, err)
	}
	// With no overlay, this shares its compiled packages with the binaries.
	return errors.Join(parts, windows.with("STUDIO_SIDECAR_TEST_BIN=Z:"+dir).run(append(goTest, "./e2e/windows")...))
}

func buildForWindows(windows shell, dir string) error {
	if err := prepareSimulator(); err != nil {
		return err
	}
	simulator := shell{dir: simulatorDir, env: windows.env}
	return errors.Join(
		windows.run("go", "build", "-o", filepath.Join(dir, "studio-sidecar.exe"), "."),
		simulator.run("go", "build", "-o", filepath.Join(dir, "studiosim.exe"), "."),
	)
}

func preparePrefix(wine shell, prefix string) error {
	if err := wine.quietly("wineboot", "--init"); err != nil {
		return err
	}
	// With the null driver, windows exist although there is no display.
	err := wine.quietly("wine", "reg", "add", `HKCU\Software\Wine\Drivers`, "/v", "Graphics", "/d", "null", "/f")
	library := filepath.Join(prefix, "drive_c/windows/system32/bcryptprimitives.dll")
	if err != nil || exists(library) {
		return err
	}
	return wine.quietly("x86_64-w64-mingw32-gcc", "-shared", "-o", library, "testdata/wine/bcryptprimitives.c", "-ladvapi32")
}

// writeWineOverlay makes Go delete files the older way, because Wine 8 lacks the call that it prefers.
func writeWineOverlay(dir string) (string, error) {
	goroot, err := shell{}.lines("go", "env", "GOROOT")
	if err != nil {
		return "", err
	}
	original := filepath.Join(goroot[0], "src/internal/syscall/windows/at_windows.go")
	source, err := os.ReadFile(original)
	if err != nil {
		return "", err
	}
	source = bytes.Replace(source, []byte("var TestDeleteatFallback bool"), []byte("var TestDeleteatFallback = true"), 1)
	patched, overlay := filepath.Join(dir, "at_windows.go"), filepath.Join(dir, "overlay.json")
	replacements, err := json.Marshal(map[string]any{"Replace": map[string]string{original: patched}})
	return overlay, errors.Join(err, os.WriteFile(patched, source, 0o600), os.WriteFile(overlay, replacements, 0o600))
}
