// Package toolbox gives tests and the task runner the pinned outside programs and data that they need.
// Each is installed on first use, in a cache folder that all of the user's checkouts share.
package toolbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// cached returns the cache folder called name, after filling it with install if that has never succeeded.
// Folders are filled in place, because conda environments cannot be moved.
func cached(name string, install func(dir string) error) (string, error) {
	userCache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(userCache, "studio-sidecar-tools", name)
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	marker := filepath.Join(dir, ".installed")
	if _, err := os.Stat(marker); err == nil {
		return dir, nil
	}
	fmt.Fprintf(os.Stderr, "Installing %s in %s\n", name, filepath.Dir(dir))
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if err := install(dir); err != nil {
		return "", fmt.Errorf("installing %s: %w", name, err)
	}
	return dir, os.WriteFile(marker, nil, 0o644)
}

// runInstaller shows a command's output only if it fails.
func runInstaller(command *exec.Cmd) error {
	output, err := command.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(command.Args, " "), err, output)
	}
	return nil
}
