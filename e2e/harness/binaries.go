package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"studio-sidecar/e2e/toolbox"
)

// Binaries are the programs under test.
type Binaries struct{ Sidecar, Simulator string }

// Root returns the checkout's top folder.
func Root() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "e2e", "harness")); err == nil {
			break
		}
	}
	return dir
}

// Built returns the binaries, building them unless STUDIO_SIDECAR_TEST_BIN names a folder that holds both.
func Built(t T) Binaries {
	t.Helper()
	binaries, err := build()
	if err != nil {
		t.Fatalf("building the binaries: %v", err)
	}
	return binaries
}

var build = sync.OnceValues(func() (Binaries, error) {
	if dir := os.Getenv("STUDIO_SIDECAR_TEST_BIN"); dir != "" {
		return binariesIn(dir), nil
	}
	// Races in the hub are only found if the hub itself is built to look for them.
	flavour, cgo, flags := "plain", "CGO_ENABLED=0", []string{"build"}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		// The tray library reads and writes its own menu counter under different locks, which would fail every tray test.
		flavour, cgo, flags = "race", "CGO_ENABLED=1", []string{"build", "-race", "-gcflags=fyne.io/systray=-race=false"}
	}
	dir := filepath.Join(Root(), "build", "cache", flavour)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return Binaries{}, err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return Binaries{}, err
	}
	defer lock.Close()
	binaries, simulator := binariesIn(dir), filepath.Join(Root(), "testdata", "sim")
	if err := goTool(Root(), cgo, append(flags, "-o", binaries.Sidecar, ".")...); err != nil {
		return binaries, err
	}
	if err := toolbox.NPMInstall(simulator); err != nil {
		return binaries, err
	}
	if err := goTool(simulator, "CGO_ENABLED=0", "generate", "./..."); err != nil {
		return binaries, err
	}
	return binaries, goTool(simulator, "CGO_ENABLED=0", "build", "-o", binaries.Simulator, ".")
})

func binariesIn(dir string) Binaries {
	suffix := ""
	if runtime.GOOS == "windows" {
		suffix = ".exe"
	}
	return Binaries{filepath.Join(dir, "studio-sidecar"+suffix), filepath.Join(dir, "studiosim"+suffix)}
}

func goTool(dir, variable string, args ...string) error {
	command := exec.Command("go", args...)
	command.Dir, command.Env = dir, append(os.Environ(), variable)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("go %v: %w\n%s", args, err, output)
	}
	return nil
}
