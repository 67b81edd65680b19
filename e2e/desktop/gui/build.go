// Package gui drives the window and the tray in tests: the page in Chromium against the real backend,
// and the real programs on a desktop of their own.
package gui

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"studio-sidecar/e2e/harness"
	"studio-sidecar/e2e/toolbox"
)

func frontendPath(parts ...string) string {
	return filepath.Join(append([]string{harness.Root(), "frontend"}, parts...)...)
}

func cachePath(parts ...string) string {
	return filepath.Join(append([]string{harness.Root(), "build", "cache"}, parts...)...)
}

// buildFrontend leaves a fresh build alone, because another package's tests may be serving it.
var buildFrontend = sync.OnceValue(func() error {
	return exclusively(func() error {
		if err := toolbox.NPMInstall(frontendPath()); err != nil {
			return err
		}
		if upToDate(frontendPath("dist", "index.html"), frontendPath("src"), frontendPath("index.html"), frontendPath("package-lock.json")) {
			return nil
		}
		return runTool(frontendPath(), "npm", "run", "--silent", "build")
	})
})

// buildWindow puts the desktop build beside the light one, unless whoever supplied that has done so.
func buildWindow(light string) (string, error) {
	program := light + "-window"
	if _, err := os.Stat(program); err == nil && os.Getenv("STUDIO_SIDECAR_TEST_BIN") != "" {
		return program, nil
	}
	if err := buildFrontend(); err != nil {
		return "", err
	}
	return program, exclusively(func() error {
		return runTool(harness.Root(), "go", "build", "-tags", "desktop,production,webkit2_41", "-ldflags", "-s -w", "-o", program, ".")
	})
}

var buildDragSource = sync.OnceValues(func() (string, error) {
	program, source := cachePath("dragsource"), filepath.Join(harness.Root(), "e2e", "desktop", "gui", "testdata", "dragsource.c")
	return program, exclusively(func() error {
		if upToDate(program, source) {
			return nil
		}
		return runTool("", "sh", "-c", `cc -o "$0" "$1" $(pkg-config --cflags --libs gtk+-3.0)`, program, source)
	})
})

func upToDate(product string, sources ...string) bool {
	built, err := os.Stat(product)
	fresh := err == nil
	for _, source := range sources {
		_ = filepath.Walk(source, func(_ string, info fs.FileInfo, err error) error {
			fresh = fresh && err == nil && info.ModTime().Before(built.ModTime())
			return err
		})
	}
	return fresh
}

func exclusively(work func() error) error {
	if err := os.MkdirAll(cachePath(), 0o755); err != nil {
		return err
	}
	lock := flock.New(cachePath("gui.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

func runTool(dir, program string, args ...string) error {
	command := exec.Command(program, args...)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %v: %w\n%s", program, args, err, output)
	}
	return nil
}

func must(t harness.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}
