package rojosync

import (
	"maps"
	"os"
	"slices"
	"strings"

	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/rojo"
)

// Difference says how Studio's script is not what the disk makes.
type Difference string

// The differences.
const (
	OtherText    Difference = "differs"
	OtherClass   Difference = "other-class"
	OnlyOnDisk   Difference = "only-on-disk"
	OnlyInStudio Difference = "only-in-studio"
	Unreadable   Difference = "unreadable"
)

// Conflict is one script that differs.
type Conflict struct {
	Path       string     `json:"path"`
	File       string     `json:"file,omitempty"`
	Difference Difference `json:"difference"`

	origin, studioSource string
}

// site is one path, with the scripts that the disk and Studio each have there. Twins share one.
type site struct {
	names    []string
	onDisk   []*rojo.Node
	inStudio []mirror.Script
}

func keyOf(names []string) string { return strings.Join(names, "\x00") }

func sitesOf(tree *rojo.Tree, state *mirror.State) map[string]*site {
	sites := map[string]*site{}
	at := func(names []string) *site {
		key := keyOf(names)
		if sites[key] == nil {
			sites[key] = &site{names: names}
		}
		return sites[key]
	}
	for node := range tree.Root.All() {
		if node.HasSource {
			here := at(node.Names())
			here.onDisk = append(here.onDisk, node)
		}
	}
	for _, script := range state.Scripts() {
		here := at(script.Route.Names())
		here.inStudio = append(here.inStudio, script)
	}
	return sites
}

// compare lists the conflicts at the paths with these keys, or at all when only is nil.
func compare(contents *mirror.Store, state *mirror.State, mapping ownership.Mapping, only map[string]bool) []Conflict {
	var conflicts []Conflict
	sites := sitesOf(mapping.Tree, state)
	for _, key := range slices.Sorted(maps.Keys(sites)) {
		here := sites[key]
		switch {
		case only != nil && !only[key]:
			continue
		case len(here.onDisk) > 0:
		case madeWithoutFile(mapping.Tree, here.names), only == nil && (ownership.Place{mapping}).Instance(here.names).Class == ownership.Studio:
			continue
		}
		conflicts = append(conflicts, here.conflicts(contents, mapping)...)
	}
	return conflicts
}

// madeWithoutFile recognises what cannot be compared: a script in a model, or a module made from JSON.
func madeWithoutFile(tree *rojo.Tree, names []string) bool {
	nodes, depth := tree.Nearest(names)
	return depth == len(names) && slices.ContainsFunc(nodes, func(node *rojo.Node) bool { return strings.HasSuffix(node.Class, "Script") })
}

func (s *site) conflicts(contents *mirror.Store, mapping ownership.Mapping) (conflicts []Conflict) {
	left := slices.Clone(s.inStudio)
	var unmatched []*rojo.Node
	for _, node := range s.onDisk {
		file, err := os.ReadFile(node.Origin)
		hash := luau.Hash([]byte(rojo.SourceOf(file)))
		i := slices.IndexFunc(left, func(script mirror.Script) bool { return script.Source == hash && sameClass(contents, script, node) })
		if err != nil || i < 0 {
			unmatched = append(unmatched, node)
		} else {
			left = slices.Delete(left, i, i+1)
		}
	}
	for _, node := range unmatched {
		conflict := Conflict{Path: paths.OfNames(s.names).String(), File: mapping.Project.Shown(node.Origin), Difference: OnlyOnDisk, origin: node.Origin}
		if len(left) > 0 {
			conflict.Difference, conflict.studioSource = differenceOf(contents, left[0], node), left[0].Source
			left = left[1:]
		}
		conflicts = append(conflicts, conflict)
	}
	for _, script := range left {
		conflicts = append(conflicts, Conflict{Path: paths.OfNames(s.names).String(), Difference: OnlyInStudio, studioSource: script.Source})
	}
	return conflicts
}

func sameClass(contents *mirror.Store, script mirror.Script, node *rojo.Node) bool {
	facts, err := contents.Facts(script)
	return err == nil && facts.ClassName == node.Class && (node.Class != "Script" || facts.RunContext == "" || facts.RunContext == node.RunContext)
}

func differenceOf(contents *mirror.Store, script mirror.Script, node *rojo.Node) Difference {
	switch {
	case script.Source == "":
		return Unreadable
	case !sameClass(contents, script, node):
		return OtherClass
	default:
		return OtherText
	}
}
