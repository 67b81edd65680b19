package rojo

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed reconcile.luau
var reconcile string

// instance is a Folder, a script or a node of the project file. Other kinds of file are not modelled.
type instance struct {
	name, class  string
	source       *string
	keepsUnknown bool
	children     []*instance
}

func load(projectPath string) (*instance, error) {
	text, err := os.ReadFile(projectPath)
	if err != nil {
		return nil, err
	}
	var project struct {
		Name string
		Tree map[string]any
	}
	if err := json.Unmarshal(text, &project); err != nil {
		return nil, err
	}
	return fromNode(filepath.Dir(projectPath), project.Name, project.Tree)
}

func fromNode(base, name string, node map[string]any) (made *instance, err error) {
	made = &instance{class: name, keepsUnknown: true}
	path, required := node["$path"].(string)
	if optional, ok := node["$path"].(map[string]any); ok {
		path = fmt.Sprint(optional["optional"])
	}
	if path != "" {
		if made, err = fromPath(filepath.Join(base, path)); made == nil {
			if !required {
				err = nil
			}
			return nil, err
		}
	}
	made.name = name
	if class, stated := node["$className"].(string); stated {
		made.class = class
	}
	if keeps, stated := node["$ignoreUnknownInstances"].(bool); stated {
		made.keepsUnknown = keeps
	}
	for _, key := range slices.Sorted(maps.Keys(node)) {
		if inner, ok := node[key].(map[string]any); ok && !strings.HasPrefix(key, "$") {
			child, err := fromNode(base, key, inner)
			if err != nil {
				return nil, err
			}
			if child != nil {
				made.children = append(made.children, child)
			}
		}
	}
	return made, nil
}

func fromPath(path string) (*instance, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return fromFile(path, err)
	}
	entries, err := os.ReadDir(path)
	folder := &instance{name: filepath.Base(path), class: "Folder"}
	for _, entry := range entries {
		switch child, _ := fromPath(filepath.Join(path, entry.Name())); {
		case child == nil:
		case child.name == "init" && child.source != nil:
			folder.class, folder.source = child.class, child.source
		default:
			folder.children = append(folder.children, child)
		}
	}
	return folder, err
}

func fromFile(path string, err error) (*instance, error) {
	extension := filepath.Ext(path)
	if err != nil || extension != ".luau" && extension != ".lua" {
		return nil, err
	}
	content, err := os.ReadFile(path)
	source := strings.ReplaceAll(string(content), "\r\n", "\n")
	script := &instance{name: strings.TrimSuffix(filepath.Base(path), extension), class: "ModuleScript", source: &source}
	if class, special := map[string]string{".server": "Script", ".client": "LocalScript"}[filepath.Ext(script.name)]; special {
		script.name, script.class = strings.TrimSuffix(script.name, filepath.Ext(script.name)), class
	}
	return script, err
}

// program is the Luau that makes a place match the tree.
func (i *instance) program() string {
	var text strings.Builder
	text.WriteString("local reconcile = (function()\n" + reconcile + "\nend)()\nreconcile(game, ")
	i.write(&text)
	return text.String() + ")"
}

func (i *instance) write(text *strings.Builder) {
	fmt.Fprintf(text, "{name=%s,class=%s,keepsUnknown=%t,", quoted(i.name), quoted(i.class), i.keepsUnknown)
	if i.source != nil {
		text.WriteString("source=" + quoted(*i.source) + ",")
	}
	text.WriteString("children={")
	for _, child := range i.children {
		child.write(text)
		text.WriteString(",")
	}
	text.WriteString("}}")
}

func quoted(value string) string {
	var text strings.Builder
	for _, b := range []byte(value) {
		fmt.Fprintf(&text, `\%03d`, b)
	}
	return `"` + text.String() + `"`
}
