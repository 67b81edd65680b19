package main

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestLintArgumentsChooseChecks(t *testing.T) {
	for args, want := range map[string]string{
		"":                   "go cross luau frontend",
		"luau":               "luau",
		"./backend/...":      "go",
		"cross ./app/cli go": "cross go",
	} {
		steps, err := choose(strings.Fields(args), linters)
		var names []string
		for _, s := range steps {
			names = append(names, s.name)
		}
		if got := strings.Join(names, " "); got != want || err != nil {
			t.Errorf("lint %s runs %q (%v), want %q", args, got, err, want)
		}
	}
	if _, err := choose([]string{"lua"}, linters); err == nil {
		t.Error("a misspelt check is accepted, and would check nothing")
	}
}

func TestPackagesGoToTheirModule(t *testing.T) {
	got := modulesOf([]string{"./testdata/sim/...", "./app", "./testdata/sim"})
	want := []module{{".", []string{"./app"}}, {simulatorDir, []string{"./...", "."}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAFailedStepFailsTheTaskButNotTheOtherSteps(t *testing.T) {
	broken := errors.New("broken")
	for _, run := range []func(...step) error{inTurn, together} {
		ran := false
		err := run(step{"first", func() error { return broken }}, step{"second", func() error { ran = true; return nil }})
		if !errors.Is(err, broken) || !ran {
			t.Errorf("got %v, and the second step ran: %t", err, ran)
		}
	}
}

func TestMatrixLeavesOutTheKindestValueAndOutages(t *testing.T) {
	switches := []simulatorSwitch{
		{Name: "shape", Values: []string{"full", "bare", "old"}, Kindest: "full"},
		{Name: "delay", Values: []string{"1s"}, Kindest: "0s"},
		{Name: "auth", Values: []string{"ok", "401"}, Kindest: "ok", Outage: true},
	}
	if got, _ := matrixSettings(switches, nil); !slices.Equal(got, []string{"shape=bare", "shape=old", "delay=1s"}) {
		t.Errorf("the whole matrix is %v", got)
	}
	if got, _ := matrixSettings(switches, []string{"delay"}); !slices.Equal(got, []string{"delay=1s"}) {
		t.Errorf("the matrix of one switch is %v", got)
	}
	if _, err := matrixSettings(switches, []string{"shapes"}); err == nil {
		t.Error("a misspelt switch is accepted, and would test nothing")
	}
}
