// Package toolchain finds a project's programs: on PATH, or behind the shims of Rokit, Aftman and Foreman.
package toolchain

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"studio-sidecar/backend/problem"
	"studio-sidecar/platform/launch"
)

// CodeMissing is the problem code of a program that is not installed.
const CodeMissing = "program_missing"

type manager struct{ name, rootVariable string }

var managers = []manager{{"rokit", "ROKIT_ROOT"}, {"aftman", "AFTMAN_ROOT"}, {"foreman", "FOREMAN_HOME"}}

func (m manager) shims() string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv(m.rootVariable), filepath.Join(home, "."+m.name)), "bin")
}

// Command prepares a program to run in a project's folder, where the shims look for their manifest.
// callerPath is the PATH of whoever asked: an app that was started from the desktop has a poorer one.
func Command(dir, callerPath string, words []string) (*exec.Cmd, error) {
	folders := searchPath(dir, callerPath)
	program, found := find(dir, folders, words[0])
	if !found {
		return nil, problem.Refuse(CodeMissing, "%s was not found on PATH, nor among the tools of Rokit, Aftman or Foreman.", words[0]).
			WithFix("Install it, for example with rokit install in %s.", dir)
	}
	command := exec.Command(program, words[1:]...)
	command.Dir = dir
	command.Env = append(launch.LoginEnv(os.Environ()), "NO_COLOR=1", "PATH="+strings.Join(folders, string(os.PathListSeparator)))
	return command, nil
}

func searchPath(dir, callerPath string) []string {
	folders := slices.Concat(filepath.SplitList(callerPath), filepath.SplitList(os.Getenv("PATH")))
	// A manager that is not on PATH comes first if the project uses it.
	var others []string
	for _, m := range managers {
		if _, err := os.Stat(filepath.Join(dir, m.name+".toml")); err == nil {
			folders = append(folders, m.shims())
		} else {
			others = append(others, m.shims())
		}
	}
	// A relative entry would let a cloned folder supply the program.
	return slices.DeleteFunc(append(folders, others...), func(folder string) bool { return !filepath.IsAbs(folder) })
}

func find(dir string, folders []string, name string) (string, bool) {
	switch {
	case filepath.IsAbs(name):
		folders = []string{""}
	case strings.ContainsAny(name, `/\`):
		folders, name = []string{dir}, strings.ReplaceAll(name, `\`, "/")
	}
	for _, folder := range folders {
		if program, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return program, true
		}
	}
	return "", false
}
