package rojo

import (
	"encoding/json"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"studio-sidecar/backend/filename"
)

// Node is one instance that a project makes. All its paths are absolute.
type Node struct {
	Name, Class string
	// RunContext is set for the class Script.
	RunContext string
	// Origin is the file or folder in which the instance is changed.
	Origin string
	// HasSource says that Origin is the script's text. A module made from JSON, or a script in a model, has none.
	HasSource bool
	// Declared says that the instance exists only as a node of a project file.
	Declared bool
	// Dir is the folder whose entries are its children, if there is one.
	Dir string
	// Files are all that contribute to it, meta and project files included.
	Files                  []string
	Properties, Attributes map[string]json.RawMessage
	// KeepsUnknown says that Rojo leaves alone the children that it did not make.
	KeepsUnknown bool

	Parent   *Node
	Children []*Node

	scope *scope
}

func (n *Node) adopt(child *Node) {
	if child != nil {
		child.Parent = n
		n.Children = append(n.Children, child)
	}
}

// Names are those from below the root down to the instance.
func (n *Node) Names() []string {
	if n.Parent == nil {
		return nil
	}
	return append(n.Parent.Names(), n.Name)
}

// All yields the node and its descendants, parents first.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	return yield(n) && !slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.walk(yield) })
}

// FileFor returns the file that would make a new script below the node, inside any folders named before it.
// It reports false when no plain file does that.
func (n *Node) FileFor(names []string, class string) (string, bool) {
	if n.Dir == "" || len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !filename.IsSafe(name) }) {
		return "", false
	}
	path := filepath.Join(n.Dir, filepath.Join(names...)) + filename.Extension(class)
	kind, name := n.scope.meaning(path)
	made, _ := leafOf(kind, n.scope.legacyScripts)
	return path, made.class == class && made.isSource && name == names[len(names)-1] && !n.scope.ignoresPath(path)
}

// Tree is a resolved project. It is never changed after Resolve.
type Tree struct {
	Project *ProjectFile
	Root    *Node
	// Mounts are the paths that a $path names.
	Mounts []string

	index   sync.Once
	byFile  map[string]*Node
	byChild map[childKey][]*Node
}

type childKey struct {
	parent *Node
	name   string
}

func (t *Tree) buildIndex() {
	t.byFile, t.byChild = map[string]*Node{}, map[childKey][]*Node{}
	for node := range t.Root.All() {
		key := childKey{node.Parent, node.Name}
		t.byChild[key] = append(t.byChild[key], node)
		for _, path := range append([]string{node.Dir}, node.Files...) {
			if path != "" && t.byFile[path] == nil {
				t.byFile[path] = node
			}
		}
	}
}

// IsPlace reports whether the project describes a whole place, and not a library or a plugin.
func (t *Tree) IsPlace() bool { return t.Root.Class == "DataModel" }

// Nearest follows names down from the root. It returns the deepest instances reached, which are several
// when they share a name, and how many of the names led there.
func (t *Tree) Nearest(names []string) (nodes []*Node, depth int) {
	t.index.Do(t.buildIndex)
	nodes = []*Node{t.Root}
	for ; depth < len(names); depth++ {
		var below []*Node
		for _, node := range nodes {
			below = append(below, t.byChild[childKey{node, names[depth]}]...)
		}
		if below == nil {
			break
		}
		nodes = below
	}
	return nodes, depth
}

// MadeFrom returns the first instance to which a file or folder contributes, or nil.
func (t *Tree) MadeFrom(path string) *Node {
	t.index.Do(t.buildIndex)
	return t.byFile[path]
}

// SourcemapNode is an instance in the shape that rojo sourcemap prints.
type SourcemapNode struct {
	Name      string          `json:"name"`
	ClassName string          `json:"className"`
	FilePaths []string        `json:"filePaths,omitempty"`
	Children  []SourcemapNode `json:"children,omitempty"`
}

// Sourcemap describes every instance, with paths relative to the project file's folder.
func (t *Tree) Sourcemap() SourcemapNode { return sourcemapOf(t.Root, filepath.Dir(t.Project.Path())) }

func sourcemapOf(node *Node, base string) SourcemapNode {
	described := SourcemapNode{Name: node.Name, ClassName: node.Class}
	for _, path := range node.Files {
		if relative, err := filepath.Rel(base, path); err == nil {
			path = relative
		}
		described.FilePaths = append(described.FilePaths, filepath.ToSlash(path))
	}
	for _, child := range node.Children {
		described.Children = append(described.Children, sourcemapOf(child, base))
	}
	return described
}

// SourceOf is the text that Rojo gives Studio for a script's file.
func SourceOf(file []byte) string { return strings.ReplaceAll(string(file), "\r\n", "\n") }
