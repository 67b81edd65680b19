package opening

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/install"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/platform/launch"
)

const (
	defaultWait = 40 * time.Second
	longestWait = 10 * time.Minute
)

// request is a checked Input.
type request struct {
	Place
	wait time.Duration
}

func (r request) target() place.Target {
	return place.Target{PlaceID: r.PlaceID, PlaceFile: r.PlaceFile}
}

func (s *Service) planOpen(ctx context.Context, call *catalog.Call, in Input) (plan catalog.Plan[Output], err error) {
	r, err := readInput(call.Caller, in)
	if err != nil {
		return plan, err
	}
	remembered := s.Recent.find(r.Place)
	r.Name, r.UniverseID = cmp.Or(remembered.Name, r.Name), cmp.Or(r.UniverseID, remembered.UniverseID)
	plan.Preview.Summary = "Open " + r.Label()

	open, found, err := s.findOpen(ctx, r)
	if err != nil {
		return plan, err
	}
	if found {
		plan.Effect = catalog.Read
		plan.Run = func(ctx context.Context) (Output, error) { return s.await(ctx, call, r, open) }
		return plan, nil
	}
	command, err := s.commandFor(ctx, call.Caller, r)
	if err != nil {
		return plan, err
	}
	plan.Preview.Facts = []catalog.Fact{{Label: "Command", Value: commandLine(command)}}
	plan.Run = func(ctx context.Context) (Output, error) {
		started, err := s.startUnlessOpen(ctx, r, command)
		if err != nil {
			return started, err
		}
		return s.await(ctx, call, r, started)
	}
	return plan, nil
}

func readInput(caller catalog.Caller, in Input) (r request, err error) {
	r.wait = defaultWait
	if in.WaitMs != nil {
		if *in.WaitMs < 0 || int64(*in.WaitMs) > longestWait.Milliseconds() {
			return r, problem.Refuse("bad_arguments", "waitMs must be from 0 to %d.", longestWait.Milliseconds())
		}
		r.wait = time.Duration(*in.WaitMs) * time.Millisecond
	}
	switch {
	case in.PlaceID.Published() == (in.PlaceFile != ""):
		return r, problem.Refuse("bad_arguments", "Name one place to open.").
			WithFix("Give either the placeId of a published place, or the placeFile of a local one.")
	case in.PlaceFile != "":
		r.PlaceFile, err = placeFile(caller, in.PlaceFile)
		r.Name = filepath.Base(r.PlaceFile)
	default:
		r.PlaceID, r.Name = in.PlaceID, "the place"
		r.UniverseID, err = universeID(in.UniverseID)
	}
	if err == nil && !caller.Reaches(r.studio()) {
		err = problem.Refuse("place_not_allowed", "This connection is bound to other places than %s.", r.target()).
			WithFix("Work in those, or ask the person.")
	}
	return r, err
}

// placeFile checks the path here, because Studio answers a bad one with an empty window and no word.
func placeFile(caller catalog.Caller, typed string) (string, error) {
	path, err := caller.Abs(typed)
	if err != nil {
		return "", err
	}
	if !inventory.IsPlaceFile(path) {
		return "", problem.Refuse("bad_path", "%s is not a place file.", path).WithFix("Give a file that ends in .rbxl or .rbxlx.")
	}
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return "", problem.Refuse("bad_path", "There is no file %s.", path).WithFix("Check the path. The file may have been moved.")
	}
	return path, nil
}

func universeID(typed string) (place.ID, error) {
	if strings.TrimSpace(typed) == "" {
		return "", nil
	}
	id, err := place.ParseID(typed)
	if err != nil || strings.Contains(typed, "/") {
		return "", problem.Refuse("bad_id", "%q is not a universe id.", typed).WithFix("Give its digits, or leave it out to have it looked up.")
	}
	if !id.Published() {
		return "", nil
	}
	return id, nil
}

func (s *Service) commandFor(ctx context.Context, caller catalog.Caller, r request) (command launch.Command, err error) {
	if launch.InKillingJob() {
		return command, problem.Refuse("confined", "Studio Sidecar was started by a client that would close Studio when it exits.").
			WithFix("Open the Studio Sidecar app, then try again.")
	}
	command.Env = install.Environment()
	command.Path, err = install.StudioExecutable(cmp.Or(caller.Env["ROBLOX_STUDIO_PATH"], s.Settings.Current().StudioPath))
	if problem.Has(err, install.CodeUnavailable) {
		err = problem.From(err).WithFix("To open places under Wine or WSL, set studioPath to a program that starts Studio and passes its arguments on.")
	}
	if err != nil {
		return command, err
	}
	if r.PlaceFile != "" {
		command.Args = []string{"--task", "EditFile", "--localPlaceFile", r.PlaceFile}
		return command, nil
	}
	universe := string(r.UniverseID)
	if !r.UniverseID.Published() {
		if universe, err = s.Universe(ctx, string(r.PlaceID)); err != nil {
			failure := problem.From(err)
			return command, failure.WithFix("%s", strings.TrimSpace(failure.Fix+" If you know the place's universeId, give it."))
		}
	}
	command.Args = []string{"--task", "EditPlace", "--placeId", string(r.PlaceID), "--universeId", universe}
	return command, nil
}

// commandLine is for reading. The arguments reach Studio as a list, never through a shell.
func commandLine(command launch.Command) string {
	words := append([]string{command.Path}, command.Args...)
	for i, word := range words {
		if strings.ContainsAny(word, " \t\"'") {
			words[i] = `"` + strings.ReplaceAll(word, `"`, `\"`) + `"`
		}
	}
	return strings.Join(words, " ")
}
