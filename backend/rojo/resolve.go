package rojo

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"studio-sidecar/backend/jsonfile"
	"studio-sidecar/backend/watch"
)

type resolver struct {
	inputs  *watch.Inputs
	mounts  []string
	entries int
}

// Resolve builds the tree of a project file, or of a folder's default one. It records what it read in inputs.
func Resolve(path string, inputs *watch.Inputs) (*Tree, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	r := &resolver{inputs: inputs}
	project, root, err := r.project(path, nil)
	if err != nil {
		return nil, err
	}
	if root == nil {
		return nil, project.doc.Find("tree").Fault("the tree's optional $path is missing, so the project makes nothing")
	}
	return &Tree{Project: project, Root: root, Mounts: r.mounts}, nil
}

// Mounts returns the paths that a project's $path values name, nested projects included, up to any fault.
func Mounts(projectFile string) ([]string, error) {
	r := &resolver{}
	_, _, err := r.project(projectFile, nil)
	return r.mounts, err
}

func (r *resolver) project(path string, outer *scope) (*ProjectFile, *Node, error) {
	project, err := ReadProjectFile(path, r.inputs)
	if err != nil {
		return nil, nil, err
	}
	if outer.within(project.Path()) {
		return nil, nil, outer.project.doc.Find("tree").Fault("a $path leads back to %s, so the project contains itself", project.Path())
	}
	inner, err := newScope(project, outer)
	if err != nil {
		return nil, nil, err
	}
	root, err := r.declared(inner, project.Name, project.doc.Root.Find("/tree"), "")
	if root != nil {
		root.Files = append(root.Files, project.Path())
	}
	return project, root, err
}

// declaration is a node of a project file's tree.
type declaration struct {
	settings
	path     string
	optional bool
	pathAt   *hujson.Value
	children map[string]*hujson.Value
}

func readDeclaration(doc *jsonfile.Document, name string, value *hujson.Value) (d declaration, err error) {
	object, ok := value.Value.(*hujson.Object)
	if !ok {
		return d, doc.At(value).Fault("%q must be an object", name)
	}
	fields := map[string]any{
		"$className": &d.ClassName, "$properties": &d.Properties, "$attributes": &d.Attributes,
		"$ignoreUnknownInstances": &d.IgnoreUnknownInstances, "$id": new(string),
	}
	d.children = map[string]*hujson.Value{}
	for i := 0; i < len(object.Members) && err == nil; i++ {
		member := &object.Members[i]
		literal, _ := member.Name.Value.(hujson.Literal)
		switch key := literal.String(); {
		case fields[key] != nil:
			err = doc.Decode(&member.Value, fields[key])
		case key == "$path":
			err = d.readPath(doc, &member.Value)
		case member.Value.Value.Kind() != '{':
			err = doc.At(&member.Value).Fault("%q must be an object, or one of $className, $path, $properties, $attributes, $ignoreUnknownInstances and $id", key)
		default:
			d.children[key] = &member.Value
		}
	}
	return d, err
}

func (d *declaration) readPath(doc *jsonfile.Document, value *hujson.Value) error {
	d.pathAt = value
	if inner := value.Find("/optional"); inner != nil {
		d.optional, value = true, inner
	}
	return doc.Decode(value, &d.path)
}

func (r *resolver) declared(s *scope, name string, value *hujson.Value, parentClass string) (*Node, error) {
	doc := s.project.doc
	d, err := readDeclaration(doc, name, value)
	if err != nil {
		return nil, err
	}
	node, err := r.mounted(s, d.path)
	if err != nil {
		return nil, err
	}
	class := cmp.Or(d.ClassName, ImpliedClass(parentClass, name))
	switch {
	case node == nil && class != "":
		node = &Node{Class: class, Origin: doc.Path, Declared: true, KeepsUnknown: d.path == ""}
	case node == nil && d.optional:
		return nil, nil
	case node == nil && d.path != "":
		return nil, doc.At(d.pathAt).Fault("the $path %q does not exist, or is not a kind of file that Rojo reads", d.path).
			WithFix(`Create it (packages may need installing), or write {"optional": %q}.`, d.path)
	case node == nil:
		return nil, doc.At(value).Fault("%q needs a $className or a $path", name)
	case node.Class == "Folder":
		node.Class = cmp.Or(class, node.Class)
	case d.ClassName != "":
		return nil, doc.At(value).Fault("%q has a $className, but its $path makes a %s and not a Folder", name, node.Class)
	}
	node.Name = name
	d.applyTo(node)
	for _, childName := range slices.Sorted(maps.Keys(d.children)) {
		child, err := r.declared(s, childName, d.children[childName], node.Class)
		if err != nil {
			return nil, err
		}
		node.adopt(child)
	}
	return node, nil
}

// mounted returns what a $path makes, or nil.
func (r *resolver) mounted(s *scope, written string) (*Node, error) {
	if written == "" {
		return nil, nil
	}
	// Teams on Windows write backslashes.
	path := filepath.Clean(strings.ReplaceAll(written, `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.dir(), path)
	}
	r.mounts = append(r.mounts, path)
	info, err := r.inputs.Stat(path)
	switch {
	case err != nil:
		return nil, nil
	case info.IsDir():
		return r.directory(s, path)
	default:
		return r.file(s, path, func(name string) bool { return r.inputs.Exists(filepath.Join(filepath.Dir(path), name)) })
	}
}

// settings are what a project node, a meta file or a JSON model says about an instance.
type settings struct {
	ClassName              string
	Properties, Attributes map[string]json.RawMessage
	IgnoreUnknownInstances *bool
}

func (s settings) applyTo(node *Node) {
	node.Properties, node.Attributes = merged(node.Properties, s.Properties), merged(node.Attributes, s.Attributes)
	if s.IgnoreUnknownInstances != nil {
		node.KeepsUnknown = *s.IgnoreUnknownInstances
	}
	if node.Class == "Script" {
		// A value in another form than the enum item's name leaves the file's own.
		_ = json.Unmarshal(s.Properties["RunContext"], &node.RunContext)
		node.RunContext = cmp.Or(node.RunContext, "Legacy")
	}
}

func merged(base, over map[string]json.RawMessage) map[string]json.RawMessage {
	if base == nil {
		return over
	}
	maps.Copy(base, over)
	return base
}
