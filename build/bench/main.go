// Bench measures the real binaries against the speed targets, and fails if one is missed. See docs/performance.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"

	"studio-sidecar/e2e/harness"
)

type benchmark struct {
	name string
	run  func(harness.T) []row
}

func benchmarks() []benchmark {
	return []benchmark{
		{"start", startUp},
		{"luau", guardedLuau},
		{"extract", extractLibrary},
		{"edit", editLibrary},
		{"clients", tenClients},
		{"idle", idleHub},
		{"tenfold", extractTenfold},
		{"upload", uploadImages},
		{"upload-tenfold", uploadTenfold},
	}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, names []string) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	var rows []row
	var failures []error
	for _, b := range chosen {
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		fmt.Fprintln(os.Stderr, "Measuring:", b.name)
		if err := harness.Program(ctx, func(t harness.T) { rows = append(rows, b.run(t)...) }); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", b.name, err))
		}
	}

	fmt.Printf("\n%s/%s, %d cores, %s\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Work\tBaseline\tMeasured\tTarget\tVerdict")
	for _, r := range rows {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", r.work, r.baseline, r.measured, r.target, r.verdict)
		if r.verdict == missed {
			failures = append(failures, fmt.Errorf("missed a target: %s", strings.TrimSpace(r.work)))
		}
	}
	return errors.Join(table.Flush(), errors.Join(failures...))
}

func choose(names []string) ([]benchmark, error) {
	all := benchmarks()
	var known []string
	for _, b := range all {
		known = append(known, b.name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no benchmark %q: choose from %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(all, func(b benchmark) bool { return len(names) > 0 && !slices.Contains(names, b.name) }), nil
}
