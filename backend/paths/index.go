package paths

import (
	"slices"

	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/mirror"
)

// Index finds a mirror's scripts by path, with no call to Studio.
type Index struct {
	scripts []mirror.Script
	// nodes holds every script and every ancestor of one.
	nodes map[mirror.Route]*node
}

type node struct {
	route    mirror.Route
	segment  mirror.Segment
	parent   *node
	children map[string][]*node
	script   *mirror.Script
}

// NewIndex indexes a state.
func NewIndex(state *mirror.State) *Index {
	x := &Index{scripts: state.Scripts(), nodes: map[mirror.Route]*node{"": {}}}
	for i, script := range x.scripts {
		x.add(script.Route).script = &x.scripts[i]
	}
	return x
}

func (x *Index) add(route mirror.Route) *node {
	if known := x.nodes[route]; known != nil {
		return known
	}
	added := &node{route: route, segment: route.Last(), parent: x.add(route.Parent())}
	if added.parent.children == nil {
		added.parent.children = map[string][]*node{}
	}
	added.parent.children[added.segment.Name] = append(added.parent.children[added.segment.Name], added)
	x.nodes[route] = added
	return added
}

// Text is the exact path of a script or of an ancestor of one.
func (x *Index) Text(route mirror.Route) string {
	path := OfRoute(route)
	for at, i := x.nodes[route], len(path)-1; at != nil && i >= 0; at, i = at.parent, i-1 {
		if len(at.parent.children[at.segment.Name]) > 1 {
			path[i].Ordinal = at.segment.Ordinal
		}
	}
	return path.String()
}

// walk follows every twin, and returns where the path ends or why it could not go on.
func (x *Index) walk(path Path) ([]*node, Miss) {
	level := []*node{x.nodes[""]}
	for _, segment := range path {
		var next []*node
		for _, at := range level {
			for _, child := range at.children[segment.Name] {
				if segment.Ordinal == 0 || segment.Ordinal == child.segment.Ordinal {
					next = append(next, child)
				}
			}
		}
		if len(next) == 0 {
			return nil, x.missUnder(level[0], segment.Name)
		}
		level = next
	}
	return level, Miss{}
}

func (x *Index) missUnder(at *node, name string) Miss {
	miss := Miss{Under: x.Text(at.route), Name: luau.Text(name)}
	for child := range at.children {
		miss.Names = append(miss.Names, luau.Text(child))
	}
	return miss
}

// Script returns the one script that a path names.
func (x *Index) Script(asked string) (mirror.Script, error) {
	path, err := Parse(asked)
	if err != nil {
		return mirror.Script{}, err
	}
	found, miss := x.walk(path)
	if len(found) > 0 {
		miss = x.missUnder(found[0], found[0].segment.Name)
	}
	if found = slices.DeleteFunc(found, func(at *node) bool { return at.script == nil }); len(found) == 1 {
		return *found[0].script, nil
	}
	for _, at := range found {
		miss.Count, miss.Candidates = miss.Count+1, append(miss.Candidates, x.Text(at.route))
	}
	return mirror.Script{}, miss.Problem(asked, "script")
}

// Under returns the scripts at or below whatever a path names, in route order.
func (x *Index) Under(asked string) ([]mirror.Script, error) {
	path, err := Parse(asked)
	if err != nil {
		return nil, err
	}
	roots, miss := x.walk(path)
	if len(roots) == 0 {
		return nil, miss.Problem(asked, "script")
	}
	return slices.DeleteFunc(slices.Clone(x.scripts), func(script mirror.Script) bool {
		at := x.nodes[script.Route]
		for at != nil && !slices.Contains(roots, at) {
			at = at.parent
		}
		return at == nil
	}), nil
}
