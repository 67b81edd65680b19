package settings

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"studio-sidecar/backend/catalog"
)

// change is a checked new value for one setting.
type change struct {
	apply func(*Values)
	// loosens says that agents could do more afterwards.
	loosens bool
}

// key is a setting as it is named and typed in "config set".
type key struct {
	name  string
	help  string
	parse func(text string, now Values, caller catalog.Caller) (change, error)
}

const toolPrefix = "tools."

func keys() []key {
	return []key{
		{"profile", "observe, develop or autonomous", parseProfile},
		{"paused", "true stops every agent; false lets them go on", parsePaused},
		{"uploadRoots", "folders that agents may upload from: a JSON array, or a list like PATH", parseUploadRoots},
		{"alphaBleed", "false sends the transparent pixels of a PNG as they are", preference(func(v *Values, on bool) { v.AlphaBleed = on })},
		{"studioPath", "Studio's program, when it is not found by itself", parseStudioPath},
		{"stub", "the command that starts StudioMCP, as a JSON array (for Wine and WSL)", parseStub},
		{"cleanOrphans", "true ends StudioMCP processes whose client has gone", parseCleanOrphans},
		{"historyMiB", "how much room restore points may take, in MiB", parseHistoryMiB},
		{"startAtLogin", "true starts the tray when you log in", preference(func(v *Values, on bool) { v.StartAtLogin = on })},
		{"notifications", "false shows no desktop notifications", preference(func(v *Values, on bool) { v.Notifications = on })},
		{"uploadsOnly", "true hides warnings about Studio and AI clients", preference(func(v *Values, on bool) { v.UploadsOnly = on })},
		{"checklist", "false hides the first steps on Home", preference(func(v *Values, on bool) { v.Checklist = on })},
	}
}

func parseProfile(text string, now Values, _ catalog.Caller) (change, error) {
	order := []Profile{Observe, Develop, Autonomous}
	profile, err := choose(text, order...)
	loosens := slices.Index(order, profile) > slices.Index(order, now.Profile)
	return change{func(v *Values) { v.Profile, v.ProfileChosen = profile, true }, loosens}, err
}

func parsePaused(text string, now Values, _ catalog.Caller) (change, error) {
	paused, err := parseSwitch(text)
	return change{func(v *Values) { v.Paused = paused }, now.Paused && !paused}, err
}

func parseToolRule(tool, text string, now Values) (change, error) {
	const unset = "default"
	rule, err := choose(text, Deny, Ask, Allow, unset)
	before, wasSet := now.Tools[tool]
	if rule == unset {
		return change{func(v *Values) { delete(v.Tools, tool) }, wasSet && before != Allow}, err
	}
	// "ask" loosens a tool that is off until the person enables it, so only a step down from "allow" is safe.
	tightens := rule == Deny || rule == before || before == Allow
	return change{func(v *Values) { v.Tools[tool] = rule }, !tightens}, err
}

func parseUploadRoots(text string, now Values, caller catalog.Caller) (change, error) {
	roots := filepath.SplitList(text)
	if strings.HasPrefix(text, "[") {
		if err := json.Unmarshal([]byte(text), &roots); err != nil {
			return change{}, fmt.Errorf("it is not a JSON array of folders (%w)", err)
		}
	}
	loosens := false
	for i, root := range roots {
		var err error
		if roots[i], err = caller.Abs(root); err != nil {
			return change{}, err
		}
		loosens = loosens || !slices.Contains(now.UploadRoots, roots[i])
	}
	return change{func(v *Values) { v.UploadRoots = roots }, loosens}, nil
}

// preference parses a switch that changes nothing about what agents may do.
func preference(set func(*Values, bool)) func(string, Values, catalog.Caller) (change, error) {
	return func(text string, _ Values, _ catalog.Caller) (change, error) {
		on, err := parseSwitch(text)
		return change{apply: func(v *Values) { set(v, on) }}, err
	}
}

// The hub runs what the next two name, so naming anything is a loosening.

func parseStudioPath(text string, _ Values, caller catalog.Caller) (_ change, err error) {
	if text != "" {
		text, err = caller.Abs(text)
	}
	return change{func(v *Values) { v.StudioPath = text }, text != ""}, err
}

func parseStub(text string, _ Values, _ catalog.Caller) (change, error) {
	command, err := ParseCommand(text)
	return change{func(v *Values) { v.Stub = command }, len(command) > 0}, err
}

func parseCleanOrphans(text string, now Values, _ catalog.Caller) (change, error) {
	clean, err := parseSwitch(text)
	return change{func(v *Values) { v.CleanOrphans = clean }, clean && !now.CleanOrphans}, err
}

// A smaller history takes away ways to undo, so it is asked about like a loosening.
func parseHistoryMiB(text string, now Values, _ catalog.Caller) (change, error) {
	const least, most = 64, 1 << 20
	size, err := strconv.Atoi(text)
	if err != nil || size < least || size > most {
		return change{}, fmt.Errorf("it must be a whole number from %d to %d", least, most)
	}
	return change{func(v *Values) { v.HistoryMiB = size }, size < now.HistoryMiB}, nil
}

// ParseCommand reads a program and its arguments from a JSON array. Blank text is no command.
func ParseCommand(text string) ([]string, error) {
	command := []string{}
	if strings.TrimSpace(text) == "" {
		return command, nil
	}
	if err := json.Unmarshal([]byte(text), &command); err != nil {
		return nil, fmt.Errorf(`it must be a JSON array such as ["wine","StudioMCP.exe"] (%w)`, err)
	}
	return command, nil
}

func parseSwitch(text string) (bool, error) {
	word, err := choose(text, "true", "false", "on", "off", "yes", "no")
	return word == "true" || word == "on" || word == "yes", err
}

func choose[T ~string](text string, choices ...T) (T, error) {
	names := make([]string, len(choices))
	for i, choice := range choices {
		if strings.EqualFold(text, string(choice)) {
			return choice, nil
		}
		names[i] = string(choice)
	}
	return "", fmt.Errorf("it must be one of %s", strings.Join(names, ", "))
}
