package toolbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	golangciLintVersion = "2.12.2"
	seleneVersion       = "0.29.0"
	nodeVersion         = "22.22.3"
)

var errNoConda = errors.New("none of micromamba, mamba and conda is on PATH")

// GolangciLint returns the path of golangci-lint. Without conda it is built from source, which takes a few minutes.
func GolangciLint() (string, error) {
	if path, version := onPath("golangci-lint"); strings.Contains(version, golangciLintVersion) {
		return path, nil
	}
	path, err := fromConda("golangci-lint", golangciLintVersion, "golangci-lint")
	if !errors.Is(err, errNoConda) {
		return path, err
	}
	dir, err := cached("golangci-lint-source-"+golangciLintVersion, func(dir string) error {
		install := exec.Command("go", "install", "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v"+golangciLintVersion)
		install.Env = append(os.Environ(), "GOBIN="+dir)
		return runInstaller(install)
	})
	if err != nil {
		return "", err
	}
	return programIn(dir, "golangci-lint")
}

// Selene returns the path of the Luau linter.
func Selene() (string, error) {
	if path, version := onPath("selene"); strings.Contains(version, seleneVersion) {
		return path, nil
	}
	path, err := fromConda("selene", seleneVersion, "selene")
	if errors.Is(err, errNoConda) {
		return "", fmt.Errorf("selene %[1]s is missing, and %[2]w. Install micromamba, or run:\n"+
			"  cargo install selene --version %[1]s --locked", seleneVersion, err)
	}
	return path, err
}

// Node returns the path of a Node.js that is new enough for the MCP Inspector.
func Node() (string, error) {
	if path, version := onPath("node"); runsInspector(version) {
		return path, nil
	}
	path, err := fromConda("nodejs", nodeVersion, "node")
	if errors.Is(err, errNoConda) {
		return "", fmt.Errorf("the MCP Inspector needs Node.js 22.19 or newer, and %w. Install micromamba, "+
			"or update Node.js, for example with:\n  nvm install %s", err, nodeVersion)
	}
	return path, err
}

func runsInspector(nodeVersion string) bool {
	var major, minor int
	_, err := fmt.Sscanf(nodeVersion, "v%d.%d", &major, &minor)
	return err == nil && (major > 22 || major == 22 && minor >= 19)
}

// onPath returns a program's path and what it prints for --version, or empty strings.
func onPath(program string) (path, version string) {
	command := exec.Command(program, "--version")
	output, err := command.Output()
	if err != nil {
		return "", ""
	}
	return command.Path, string(output)
}

func fromConda(pkg, version, program string) (string, error) {
	dir, err := cached(pkg+"-"+version, func(dir string) error {
		for _, client := range []string{"micromamba", "mamba", "conda"} {
			if path, err := exec.LookPath(client); err == nil {
				return runInstaller(exec.Command(path, "create", "--yes", "--quiet", "--prefix", dir,
					"--override-channels", "--channel", "conda-forge", pkg+"="+version))
			}
		}
		return errNoConda
	})
	if err != nil {
		return "", err
	}
	return programIn(dir, program)
}

// programIn looks in each folder where conda puts programs; on Windows that differs from package to package.
func programIn(dir, program string) (string, error) {
	for _, folder := range []string{"bin", "Library/bin", "."} {
		if path, err := exec.LookPath(filepath.Join(dir, folder, program)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not in %s. Remove that folder to install it again", program, dir)
}
