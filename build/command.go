package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// shell is a folder and extra environment variables to run commands with. Its zero value is the checkout.
type shell struct {
	dir string
	env []string
}

func (s shell) with(env ...string) shell {
	return shell{dir: s.dir, env: slices.Concat(s.env, env)}
}

func (s shell) command(argv ...string) *exec.Cmd {
	command := exec.Command(argv[0], argv[1:]...)
	command.Dir = s.dir
	command.Env = append(command.Environ(), s.env...)
	command.Stderr = os.Stderr
	return command
}

// run shows the command's output as it comes.
func (s shell) run(argv ...string) error {
	command := s.command(argv...)
	command.Stdout = os.Stdout
	return describe(argv, command.Run())
}

// quietly shows the command's output only if it fails.
func (s shell) quietly(argv ...string) error {
	command := s.command(argv...)
	command.Stderr = nil
	output, err := command.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(argv, " "), err, output)
	}
	return nil
}

// lines returns the lines that the command prints.
func (s shell) lines(argv ...string) ([]string, error) {
	output, err := s.command(argv...).Output()
	lines := strings.FieldsFunc(string(output), func(r rune) bool { return r == '\n' || r == '\r' })
	return lines, describe(argv, err)
}

func describe(argv []string, err error) error {
	if err == nil {
		return nil
	}
	if len(argv) > 1 && !strings.HasPrefix(argv[1], "-") {
		return fmt.Errorf("%s %s: %w", filepath.Base(argv[0]), filepath.Base(argv[1]), err)
	}
	return fmt.Errorf("%s: %w", filepath.Base(argv[0]), err)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
