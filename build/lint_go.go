package main

import (
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"studio-sidecar/e2e/toolbox"
)

// module is one of the two Go modules, and the packages in it to check.
type module struct {
	dir      string
	packages []string
}

// variant is one way to compile the code. Wails needs neither cgo nor GTK until the production tag is added.
type variant struct {
	goos string
	tags string
}

func hostVariants() []variant {
	return []variant{{runtime.GOOS, "desktop"}, {runtime.GOOS, ""}}
}

func crossVariants() []variant {
	all := []variant{{"windows", "desktop"}, {"darwin", "desktop"}, {"linux", "desktop"}}
	return slices.DeleteFunc(all, func(v variant) bool { return v.goos == runtime.GOOS })
}

// modulesOf sorts package patterns, written from the top of the checkout, into modules. None means everything.
func modulesOf(packages []string) []module {
	if len(packages) == 0 {
		return []module{{".", []string{"./..."}}, {simulatorDir, []string{"./..."}}}
	}
	product, simulator := module{dir: "."}, module{dir: simulatorDir}
	for _, pattern := range packages {
		if rest, found := strings.CutPrefix(filepath.ToSlash(pattern), "./"+simulatorDir); found {
			simulator.packages = append(simulator.packages, "."+rest)
		} else {
			product.packages = append(product.packages, pattern)
		}
	}
	return slices.DeleteFunc([]module{product, simulator}, func(m module) bool { return len(m.packages) == 0 })
}

func eachModule(packages []string, check func(module) error) error {
	var failures []error
	for _, m := range modulesOf(packages) {
		if m.dir == simulatorDir {
			failures = append(failures, prepareSimulator())
		}
		failures = append(failures, check(m))
	}
	return errors.Join(failures...)
}

func lintForThisSystem(m module) error {
	seen := map[string]bool{}
	var failures []error
	for _, v := range hostVariants() {
		failures = append(failures, m.lintUnseen(v, seen))
	}
	return errors.Join(failures...)
}

// lintForOtherSystems vets everything for each other system, and lints the files that only that system compiles.
func lintForOtherSystems(m module) error {
	seen := map[string]bool{}
	for _, v := range hostVariants() {
		if _, err := m.packagesWithUnseenFiles(v, seen); err != nil {
			return err
		}
	}
	var failures []error
	for _, v := range crossVariants() {
		vet := m.shell(v).run(append([]string{"go", "vet", "-tags", v.tags}, m.packages...)...)
		// A helper that only one system calls is not dead code.
		failures = append(failures, vet, m.lintUnseen(v, seen, "--disable", "unused"))
	}
	return errors.Join(failures...)
}

func formatGo(m module) error {
	return golangciLint(shell{dir: m.dir}, append([]string{"fmt"}, m.packages...))
}

func (m module) shell(v variant) shell {
	cgo := "CGO_ENABLED=0"
	if v.goos == runtime.GOOS {
		cgo = lightCgo()
	}
	return shell{dir: m.dir}.with("GOOS="+v.goos, cgo)
}

func (m module) lintUnseen(v variant, seen map[string]bool, flags ...string) error {
	packages, err := m.packagesWithUnseenFiles(v, seen)
	if err != nil || len(packages) == 0 {
		return err
	}
	return golangciLint(m.shell(v), slices.Concat([]string{"run", "--build-tags=" + v.tags}, flags, packages))
}

// packagesWithUnseenFiles returns the folders in which v compiles a file that is not in seen, and adds those files.
func (m module) packagesWithUnseenFiles(v variant, seen map[string]bool) ([]string, error) {
	const files = `{{range .GoFiles}}|{{.}}{{end}}{{range .CgoFiles}}|{{.}}{{end}}` +
		`{{range .TestGoFiles}}|{{.}}{{end}}{{range .XTestGoFiles}}|{{.}}{{end}}`
	list := []string{"go", "list", "-find", "-tags", v.tags, "-f", "{{.Dir}}" + files}
	lines, err := m.shell(v).lines(append(list, m.packages...)...)
	var packages []string
	for _, line := range lines {
		fields := strings.Split(line, "|")
		dir, seenBefore := fields[0], len(seen)
		for _, name := range fields[1:] {
			seen[filepath.Join(dir, name)] = true
		}
		if len(seen) > seenBefore {
			packages = append(packages, dir)
		}
	}
	return packages, err
}

func golangciLint(sh shell, args []string) error {
	program, err := toolbox.GolangciLint()
	if err != nil {
		return err
	}
	// Its cache holds absolute paths, so a shared one would report findings in another checkout.
	cache, err := filepath.Abs("build/cache/golangci-lint")
	if err != nil {
		return err
	}
	return sh.with("GOLANGCI_LINT_CACHE=" + cache).run(append([]string{program}, args...)...)
}
