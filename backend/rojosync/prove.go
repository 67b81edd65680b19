package rojosync

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/rojo"
)

// Verdict says whether changed files are known to have reached Studio.
type Verdict string

// NotNeeded means that Rojo makes nothing of the files.
const (
	Proven    Verdict = "proven"
	NotProven Verdict = "not-proven"
	NotNeeded Verdict = "not-needed"
)

// Proof is what reading Studio back showed.
type Proof struct {
	Status Verdict `json:"status"`
	Reason string  `json:"reason,omitempty"`
}

// Prove reads Studio back until it has what the changed files, given by absolute path, now make.
// before is the project as it was resolved before the change.
func (s *Service) Prove(ctx context.Context, call *catalog.Call, before []ownership.Mapping, changed []string) Proof {
	proof := Proof{Status: NotNeeded}
	var doubts []string
	for i, old := range before {
		now := s.Projects.Mappings(old.Project)[i]
		if now.Err != nil {
			doubts = append(doubts, "Rojo cannot read the project now. "+now.Err.Error())
			continue
		}
		scripts, others := affected(old.Tree, now.Tree, changed)
		if len(others) > 0 {
			doubts = append(doubts, "Only scripts are read back, so "+now.Project.Shown(others[0])+" was not checked.")
		}
		if len(scripts) == 0 {
			continue
		}
		call.Report(catalog.Progress{Text: "Waiting for Rojo to sync"})
		// With several places, it is enough that those which are open have the change.
		switch doubt, open := s.proveIn(ctx, call, now, scripts); {
		case open && doubt == "":
			proof.Status = Proven
		case open:
			doubts = append(doubts, doubt)
		default:
			proof.Reason = doubt
		}
	}
	switch {
	case len(doubts) > 0:
		return Proof{NotProven, strings.Join(slices.Compact(doubts), " ")}
	case proof.Status == NotNeeded && proof.Reason != "":
		return Proof{NotProven, proof.Reason}
	default:
		return Proof{Status: proof.Status}
	}
}

func (s *Service) proveIn(ctx context.Context, call *catalog.Call, mapping ownership.Mapping, scripts map[string]bool) (doubt string, open bool) {
	studios, err := []place.Studio{call.Studio}, error(nil)
	if call.Studio.StudioID == "" || !mapping.File.Places.Has(call.Studio) {
		studios, err = s.studiosOf(ctx, call.Caller, mapping.File)
	}
	if err != nil || len(studios) == 0 {
		return "No Studio with a place of this project could be reached.", false
	}
	for _, in := range studios {
		left, fix, err := s.await(ctx, in, mapping, scripts)
		switch {
		case err != nil:
			doubt = fmt.Sprintf("%s could not be read. %v", in.Label(), err)
		case len(left) > 0:
			doubt = fmt.Sprintf("%s does not have %s yet. %s", in.Label(), named(left), fix)
		case !mapping.File.Places.Closed:
			// The file names no place, so the other Studios are other games.
			return "", true
		}
	}
	return doubt, true
}

// affected returns the keys of the scripts that came, went or changed, and the changed files that make something else.
func affected(before, after *rojo.Tree, changed []string) (scripts map[string]bool, others []string) {
	scripts = map[string]bool{}
	if !after.IsPlace() {
		return scripts, nil
	}
	old, now := originsOf(before), originsOf(after)
	isChanged := func(origin string) bool { return slices.Contains(changed, origin) }
	for _, key := range slices.Concat(slices.Collect(maps.Keys(old)), slices.Collect(maps.Keys(now))) {
		if !slices.Equal(old[key], now[key]) || slices.ContainsFunc(now[key], isChanged) {
			scripts[key] = true
		}
	}
	for _, file := range changed {
		makesOther := func(tree *rojo.Tree) bool {
			if tree == nil {
				return false
			}
			node := tree.MadeFrom(file)
			return node != nil && !(node.HasSource && node.Origin == file)
		}
		if makesOther(before) || makesOther(after) {
			others = append(others, file)
		}
	}
	return scripts, others
}

func originsOf(tree *rojo.Tree) map[string][]string {
	origins := map[string][]string{}
	if tree == nil {
		return origins
	}
	for node := range tree.Root.All() {
		if node.HasSource {
			key := keyOf(node.Names())
			origins[key] = append(origins[key], node.Origin)
		}
	}
	return origins
}
