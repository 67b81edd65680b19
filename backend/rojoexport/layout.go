package rojoexport

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"studio-sidecar/backend/filename"
	"studio-sidecar/backend/fileswap"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/rojo"
)

// deepestFolder keeps paths inside macOS's limit.
const deepestFolder = 600

type object = map[string]any

func (e *Export) writeJSON(file string, value any) {
	e.Changes = append(e.Changes, fileswap.Change{Path: file, Content: func() ([]byte, error) {
		text, err := json.MarshalIndent(value, "", "  ")
		return append(text, '\n'), err
	}})
}

func (e *Export) writeProject(studio place.Studio) {
	tree, taken := object{"$className": "DataModel"}, map[string]bool{}
	for _, top := range e.instances[""].children {
		name := top.route.Last().Name
		if rojo.ImpliedClass("DataModel", top.class) == "" || tree[name] != nil || strings.HasPrefix(name, "$") {
			// What is no service has to be an entry of a folder, like any other instance.
			tree["$path"], tree["$ignoreUnknownInstances"] = sourceDir+"/game", true
			e.writeChild(sourceDir+"/game", top, taken)
			continue
		}
		dir := sourceDir + "/" + top.class
		tree[name] = object{"$className": top.class, "$path": dir, "$ignoreUnknownInstances": true}
		e.writeChildren(dir, top)
	}
	project := object{"name": cmp.Or(studio.Name, "game"), "tree": tree}
	if studio.PlaceID.Published() {
		project["servePlaceIds"] = []json.Number{json.Number(studio.PlaceID)}
	}
	e.writeJSON(ProjectFile, project)
}

func (e *Export) writeChildren(dir string, parent *instance) {
	taken := map[string]bool{}
	for _, child := range parent.children {
		e.writeChild(dir, child, taken)
	}
}

// writeChild gives the instance a file or folder of its own name. Where it cannot have one, a small nested project names it.
func (e *Export) writeChild(dir string, child *instance, taken map[string]bool) {
	name := child.route.Last().Name
	if fits(name, child.class) && !taken[filename.Fold(name)] && len(dir) < deepestFolder {
		taken[filename.Fold(name)] = true
		e.write(dir+"/"+name, child)
		return
	}
	e.renamed++
	// Names that fit hold no ~, so these cannot collide with them.
	stem := fmt.Sprintf("%s~%d", strings.ReplaceAll(filename.Safe(name, 1, ""), ".", "_"), e.renamed)
	written := e.write(renamedDir+"/"+stem, child)
	up := strings.Repeat("../", strings.Count(dir, "/")+1)
	e.writeJSON(path.Join(dir, stem+".project.json"), object{"name": name, "tree": object{"$path": up + written}})
}

// fits reports whether Rojo reads the name back from a file and from a folder, and takes it for nothing else.
func fits(name, class string) bool {
	folded := strings.ToLower(name)
	return filename.IsSafe(name) && !strings.Contains(name, "~") && rojo.NameOf(name+filename.Extension(class)) == name &&
		folded != "init" && !strings.HasPrefix(folded, "init.") && folded != ".sidecar" &&
		!strings.HasSuffix(folded, ".server") && !strings.HasSuffix(folded, ".client") &&
		rojo.NameOf(folded) == "" && !strings.Contains(folded, ".meta.json")
}

// write puts an instance at a path that has no extension yet, and returns the file or folder that stands for it.
func (e *Export) write(base string, written *instance) string {
	stem, made := base+"/init", base
	if written.source != "" && len(written.children) == 0 {
		stem, made = base, base+filename.Extension(written.class)
	}
	if written.source != "" {
		content := func() ([]byte, error) { return e.contents.Read(written.source) }
		e.Changes = append(e.Changes, fileswap.Change{Path: stem + filename.Extension(written.class), Content: content})
	}
	if meta := e.metaOf(written); len(meta) > 0 {
		e.writeJSON(stem+".meta.json", meta)
	}
	e.writeChildren(base, written)
	return made
}
