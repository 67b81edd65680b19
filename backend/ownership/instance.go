package ownership

import (
	"fmt"
	"slices"
	"strings"

	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/project"
	"studio-sidecar/backend/rojo"
)

// Place holds the Rojo files that claim one place. With none, everything in it is Studio's.
type Place []Mapping

// Instance classifies the instance with these names below game, which need not exist.
func (place Place) Instance(names []string) Owner {
	verdict := Owner{Class: Studio, Reason: "No Rojo project makes it. Change it in Studio."}
	for _, mapping := range place {
		owner := mapping.instance(names)
		switch {
		case owner.Class == Studio:
		case verdict.Class == Studio:
			verdict = owner
		case !sameOrigin(verdict, owner):
			return place.contested()
		}
	}
	// A file that one claimant makes and another does not is synced only if the right one is being served.
	if verdict.Class == Rojo && slices.ContainsFunc(place, func(m Mapping) bool { return m.instance(names).Class == Studio }) {
		return place.contested()
	}
	return verdict
}

func sameOrigin(a, b Owner) bool {
	return a.Class == b.Class && a.Project == b.Project && a.File == b.File
}

func (place Place) contested() Owner {
	files := make([]string, len(place))
	for i, mapping := range place {
		files[i] = mapping.File.Path
	}
	return Owner{Class: Unresolved, Reason: fmt.Sprintf(
		"Several Rojo projects claim this place, and they disagree: %s. Work from inside the right folder, or give each file its own placeIds in %s.",
		strings.Join(files, ", "), project.ConfigFile)}
}

func (m Mapping) instance(names []string) Owner {
	if m.Err != nil {
		return unresolved(m.Project, m.Err)
	}
	if !m.Tree.IsPlace() {
		return Owner{Class: Studio}
	}
	nodes, depth := m.Tree.Nearest(names)
	node, exact, setAside := nodes[0], depth == len(names), m.setAside(names)
	origin := m.Project.Shown(node.Origin)
	switch {
	case exact && len(nodes) > 1:
		return Owner{Class: Ambiguous, File: origin, Project: m.Project, Reason: fmt.Sprintf(
			"Rojo makes several instances of this name, from %s and %s. Change the right file on disk.", origin, m.Project.Shown(nodes[1].Origin))}
	case exact && setAside && node.Declared && (depth == 1 || len(node.Children) == 0):
		return Owner{Class: Studio}
	case exact:
		return m.made(node)
	case setAside, !slices.ContainsFunc(nodes, func(n *rojo.Node) bool { return !n.KeepsUnknown }):
		return Owner{Class: Studio}
	}
	if node.Dir != "" {
		origin = m.Project.Shown(node.Dir)
	}
	return Owner{Class: Ambiguous, File: origin, Project: m.Project, Reason: fmt.Sprintf(
		"Rojo does not make it, and would remove it, because %s is synced from %s. Add it there on disk.", paths.OfNames(node.Names()), origin)}
}

func (m Mapping) made(node *rojo.Node) Owner {
	owner, guarded := guard(m.Project, node.Origin)
	owner.Node = node
	if !guarded {
		owner.Class, owner.Reason = Rojo, fmt.Sprintf("Rojo makes it from %s. Change that on disk, with roblox_files.", owner.File)
	}
	return owner
}

// setAside reports whether the project leaves this part of the place to Studio.
func (m Mapping) setAside(names []string) bool {
	return slices.ContainsFunc(m.Project.Config.Ownership.StudioOwnedRoots, func(written string) bool {
		root, err := paths.Parse(written)
		return err == nil && len(root) <= len(names) && slices.Equal(root.Names(), names[:len(root)])
	})
}

// NewScript returns the file that would make a script which Rojo does not make yet, inside a folder that it syncs.
func (place Place) NewScript(names []string, class string) (Owner, bool) {
	if len(place) != 1 || place.Instance(names).Class != Ambiguous {
		return Owner{}, false
	}
	m := place[0]
	nodes, depth := m.Tree.Nearest(names)
	file, possible := nodes[0].FileFor(names[depth:], class)
	if !possible || len(nodes) > 1 {
		return Owner{}, false
	}
	owner := File(m.Project, place, file)
	return owner, owner.Class == Unmapped
}
