package rojo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"studio-sidecar/backend/jsonfile"
	"studio-sidecar/backend/rojo/model"
)

const entryLimit = 500_000

// directory returns the instance that a folder makes.
func (r *resolver) directory(s *scope, dir string) (*Node, error) {
	entries, err := r.list(dir)
	if err != nil {
		return nil, err
	}
	present := make(map[string]bool, len(entries))
	for _, entry := range entries {
		present[entry.Name()] = true
	}
	has := func(name string) bool { return present[name] }
	if i := slices.IndexFunc(defaultProjects, has); i >= 0 {
		_, node, err := r.project(filepath.Join(dir, defaultProjects[i]), s)
		return node, err
	}
	node := &Node{Name: filepath.Base(dir), Class: "Folder", Origin: dir}
	if i := slices.IndexFunc(initFiles, has); i >= 0 {
		kind, _ := builtInMeaning(initFiles[i])
		node = leafNode(s, kind, node.Name, filepath.Join(dir, initFiles[i]))
	}
	node.Dir, node.scope = dir, s
	for _, entry := range entries {
		child, err := r.entry(s, filepath.Join(dir, entry.Name()), entry.Type(), has)
		if err != nil {
			return nil, err
		}
		node.adopt(child)
	}
	return node, r.applyMeta(node, dir, "init", has)
}

func (r *resolver) list(dir string) ([]os.DirEntry, error) {
	r.inputs.Exists(dir)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, jsonfile.Location{File: dir}.Fault("it cannot be listed (%v)", errors.Unwrap(err))
	}
	if r.entries += len(entries); r.entries > entryLimit {
		return nil, jsonfile.Location{File: dir}.Fault("the project has more than %d files", entryLimit).
			WithFix("Narrow its $path values, or add globIgnorePaths.")
	}
	return entries, nil
}

func (r *resolver) entry(s *scope, path string, mode fs.FileMode, has func(string) bool) (*Node, error) {
	if s.ignoresPath(path) {
		return nil, nil
	}
	if !mode.IsDir() && !mode.IsRegular() {
		target, err := r.inputs.Stat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		if err != nil {
			return nil, jsonfile.Location{File: path}.Fault("the link cannot be followed (%v)", errors.Unwrap(err))
		}
		mode = target.Mode()
	}
	switch {
	case mode.IsDir():
		return r.directory(s, path)
	case mode.IsRegular():
		return r.file(s, path, has)
	default:
		return nil, nil
	}
}

// file returns the instance that a file makes, or nil. has says which files are beside it.
func (r *resolver) file(s *scope, path string, has func(string) bool) (node *Node, err error) {
	kind, name := s.meaning(path)
	switch kind {
	case ignored:
		return nil, nil
	case nested:
		_, node, err = r.project(path, s)
		return node, err
	case jsonModel, binaryModel, xmlModel:
		node, err = r.model(kind, path)
	default:
		node = leafNode(s, kind, name, path)
	}
	if node == nil {
		return nil, err
	}
	node.Name, node.Files = name, []string{path}
	return node, r.applyMeta(node, filepath.Dir(path), name, has)
}

func leafNode(s *scope, kind Kind, name, path string) *Node {
	made, _ := leafOf(kind, s.legacyScripts)
	return &Node{Name: name, Class: made.class, RunContext: made.runContext, HasSource: made.isSource, Origin: path, Files: []string{path}}
}

func (r *resolver) applyMeta(node *Node, dir, name string, has func(string) bool) error {
	candidates := []string{name + ".meta.json", name + ".meta.jsonc"}
	i := slices.IndexFunc(candidates, has)
	if i < 0 {
		return nil
	}
	doc, err := r.read(filepath.Join(dir, candidates[i]))
	if err != nil {
		return err
	}
	var meta settings
	if err := doc.DecodeKnown(doc.Root, &meta); err != nil {
		return err
	}
	if meta.ClassName != "" && node.Dir != "" {
		if node.Class != "Folder" {
			return doc.Find("className").Fault("className applies only to a Folder, and an init file makes this a %s", node.Class)
		}
		node.Class = meta.ClassName
	}
	meta.applyTo(node)
	node.Files = append(node.Files, doc.Path)
	return nil
}

func (r *resolver) read(path string) (*jsonfile.Document, error) {
	r.inputs.Exists(path)
	return jsonfile.Read(path)
}

// writtenModel is an instance of a .model.json file.
type writtenModel struct {
	settings
	Name     string
	Children []writtenModel
}

func (r *resolver) model(kind Kind, path string) (*Node, error) {
	if kind != jsonModel {
		r.inputs.Exists(path)
		root, err := model.Read(path, kind == binaryModel)
		if err != nil {
			return nil, jsonfile.Location{File: path}.Fault("%v", err).WithFix("Save the model again from Studio, or fetch it if it is kept in Git LFS.")
		}
		return savedNode(root, path), nil
	}
	doc, err := r.read(path)
	if err != nil || doc.Root == nil {
		return nil, err
	}
	var root writtenModel
	if err := doc.DecodeKnown(doc.Root, &root); err != nil {
		return nil, err
	}
	return writtenNode(root, doc, nil)
}

func savedNode(saved *model.Instance, path string) *Node {
	node := &Node{Name: saved.Name, Class: saved.Class, Origin: path}
	for _, child := range saved.Children {
		node.adopt(savedNode(child, path))
	}
	return node
}

func writtenNode(written writtenModel, doc *jsonfile.Document, steps []any) (*Node, error) {
	if written.ClassName == "" {
		return nil, doc.Find(steps...).Fault("an instance has no className")
	}
	node := &Node{Name: written.Name, Class: written.ClassName, Origin: doc.Path}
	if node.Name == "" {
		node.Name = node.Class
	}
	written.applyTo(node)
	for i, inner := range written.Children {
		child, err := writtenNode(inner, doc, append(slices.Clip(steps), "children", i))
		if err != nil {
			return nil, err
		}
		node.adopt(child)
	}
	return node, nil
}
