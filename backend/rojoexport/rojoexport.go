// Package rojoexport lays a place's scripts out as a project that Rojo builds, and can serve to that place without loss.
package rojoexport

import (
	"context"
	"embed"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/fileswap"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/rojo"
	"studio-sidecar/backend/studio"
)

//go:embed rojoexport/*.luau
var files embed.FS

var mixedProgram = mirror.Link([]luau.Library{files}, "rojoexport/mixed")

// ProjectFile is the name of the project that is written.
const ProjectFile = "default.project.json"

const (
	sourceDir = "src"
	// renamedDir holds the instances whose name no file beside their siblings can have.
	renamedDir = "renamed"
	mostNamed  = 10
)

// TopNames are all that an export puts in its folder.
var TopNames = []string{ProjectFile, sourceDir, renamedDir}

// instance is a script, or an ancestor of one.
type instance struct {
	route    mirror.Route
	class    string
	facts    mirror.Facts
	children []*instance
	// source is the mirror's hash, and empty where no script file is written.
	source string
	// mixed says that it also has children which are not exported.
	mixed bool
}

// Export is the files to write.
type Export struct {
	Changes               []fileswap.Change
	Scripts, Bytes, Calls int
	// Unreadable scripts are exported without their text: Studio withholds it, or it is not UTF-8.
	Unreadable []string
	LeftOut    []mirror.Route

	contents  *mirror.Store
	instances map[mirror.Route]*instance
	renamed   int
	// twins and typed hold the paths of what Note warns of.
	twins, typed []string
}

// Read brings the mirror of the call's place up to date, and lays it out.
func Read(ctx context.Context, m *mirror.Mirror, call *catalog.Call) (*Export, error) {
	request := studio.Call{Program: mixedProgram, Nonce: studio.NewNonce()}
	result, err := m.Run(ctx, call.Studio, request, mirror.Options{OnProgress: call.Report})
	if err != nil {
		return nil, err
	}
	mixed, err := m.Link.Whole(ctx, call.Studio, request, result.Reply)
	if err != nil {
		return nil, err
	}
	e := &Export{Calls: result.Calls, LeftOut: result.LeftOut, contents: m.Store, instances: map[mirror.Route]*instance{"": {class: "DataModel"}}}
	for _, script := range result.State.Scripts() {
		if err := e.addScript(script); err != nil {
			return nil, err
		}
	}
	for route := range strings.SplitSeq(string(mixed), "\n") {
		if found := e.instances[mirror.Route(route)]; found != nil {
			found.mixed = true
		}
	}
	e.writeProject(call.Studio)
	return e, nil
}

func (e *Export) addScript(script mirror.Script) error {
	path := paths.OfRoute(script.Route).String()
	if !utf8.ValidString(string(script.Route)) {
		return problem.Refuse("bad_name", "A name in %s is not UTF-8, so Rojo cannot make it.", path).WithFix("Rename it in Studio.")
	}
	facts, err := e.contents.Facts(script)
	if err != nil {
		return err
	}
	added := e.add(script.Route, append(facts.Ancestors, facts.ClassName))
	added.facts = facts
	var source []byte
	if script.Source != "" {
		if source, err = e.contents.Read(script.Source); err != nil {
			return err
		}
	}
	if script.Source == "" || !utf8.Valid(source) {
		e.Unreadable = append(e.Unreadable, path)
		return nil
	}
	added.source, e.Scripts, e.Bytes = script.Source, e.Scripts+1, e.Bytes+script.Size
	return nil
}

func (e *Export) add(route mirror.Route, classes []string) *instance {
	if e.instances[route] == nil {
		parent, added := e.add(route.Parent(), classes[:len(classes)-1]), &instance{route: route, class: classes[len(classes)-1]}
		e.instances[route], parent.children = added, append(parent.children, added)
		if route.Last().Ordinal > 1 {
			e.twins = append(e.twins, paths.OfRoute(route).String())
		}
	}
	return e.instances[route]
}

// Note says what the person should know before serving the project.
func (e *Export) Note() string {
	note := "The project has the scripts and the instances that lead to them, without those instances' properties. " +
		"Everything else stays in the place. Run studio-sidecar project init in the folder next."
	if len(e.twins) > 0 {
		note += " Rojo pairs siblings of one name by their order, so rename these before serving: " + listed(e.twins) + "."
	}
	if len(e.typed) > 0 {
		note += " These keep their attributes in the place alone, because one has a type that is not exported: " + listed(e.typed) + "."
	}
	return note
}

func listed(names []string) string {
	if len(names) <= mostNamed {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNamed], ", "), len(names)-mostNamed)
}

// Verify resolves the written project, and compares every instance with the place's.
func (e *Export) Verify(dir string) error {
	tree, err := rojo.Resolve(dir, nil)
	if err != nil {
		return err
	}
	balance := map[string]int{}
	describe := func(names []string, class, runContext, source string) string {
		if class != "Script" || source == "" {
			runContext = ""
		}
		return strings.Join([]string{paths.OfNames(names).String(), class, runContext, source}, " ")
	}
	for route, wanted := range e.instances {
		balance[describe(paths.OfRoute(route).Names(), wanted.class, wanted.facts.RunContext, wanted.source)]++
	}
	for node := range tree.Root.All() {
		source := ""
		if node.HasSource {
			content, _ := os.ReadFile(node.Origin)
			source = luau.Hash(content)
		}
		balance[describe(node.Names(), node.Class, node.RunContext, source)]--
	}
	if maps.DeleteFunc(balance, func(_ string, count int) bool { return count == 0 }); len(balance) > 0 {
		return problem.New("export_differs", "The files in %s do not make the place's scripts again: %s.", dir, listed(slices.Sorted(maps.Keys(balance)))).
			WithFix("Do not serve this project. Report this, with those names.")
	}
	return nil
}
