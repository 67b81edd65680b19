package rojo_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"studio-sidecar/backend/rojo"
	"studio-sidecar/backend/watch"
)

type files = map[string]string

func write(t testing.TB, dir string, contents files) string {
	t.Helper()
	for name, content := range contents {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func outline(tree *rojo.Tree, err error) string {
	if err != nil {
		return err.Error()
	}
	var lines []string
	for node := range tree.Root.All() {
		lines = append(lines, strings.TrimSpace(strings.Join(node.Names(), "/")+":"+node.Class+" "+node.RunContext))
	}
	return strings.Join(lines[1:], ", ")
}

func mounting(settings string) string { return `{` + settings + `"tree": {"$path": "src"}}` }

func TestFilesBecomeInstances(t *testing.T) {
	for want, contents := range map[string]files{
		"a:ModuleScript, b:ModuleScript, c:ModuleScript, d.local:ModuleScript": {
			"default.project.jsonc": "\uFEFF// ours\r\n{\r\n/* x */ \"tree\": {\"$path\": \"src\",},\r\n} // end",
			"src/a.toml":            "", "src/b.yml": "", "src/c.jsonc": "", "src/d.local.luau": "", "src/e.png": "", "src/f.model.json": " \n",
		},
		"a:Script Client, b:Script Server": {
			"default.project.json": mounting(`"emitLegacyScripts": false,`), "src/a.client.lua": "", "src/b/init.server.luau": "",
		},
		"a:Script Client": {
			"default.project.json": mounting(""), "src/a.server.lua": "", "src/a.meta.jsonc": `{"properties": {"RunContext": "Client"}}`,
		},
		"deep:Folder, keep.spec:ModuleScript, x1:ModuleScript": {
			"default.project.json": mounting(`"globIgnorePaths": ["*.{spec,test}.lua", "!**/keep.*", "src/x[!0-9].lu?"],`),
			"src/deep/a.test.lua":  "", "src/keep.spec.lua": "", "src/x1.lua": "", "src/xa.lua": "",
		},
		"a:ModuleScript, a:Part": {"default.project.json": `{"tree": {"$path": "src\\in", "a": {"$className": "Part"}}}`, "src/in/a.lua": ""},
	} {
		if got := outline(rojo.Resolve(write(t, t.TempDir(), contents), nil)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestABrokenProjectNamesFileLineAndCause(t *testing.T) {
	const top = "default.project.json"
	for want, contents := range map[string]files{
		top + ", line 3: it is not valid JSON":               {top: "{\r\n\"name\": \"a\"\r\n\"tree\": {}}"},
		top + ", line 2: it is not valid JSON":               {top: "{\n\"tree\": {\n"},
		top + ": it is empty":                                {top: ""},
		top + ", line 2: it is not UTF-8":                    {top: "{\n\"name\": \"caf\xe9\"}"},
		top + `, line 2: the key "servPort" is not known`:    {top: "{\n\"servPort\": 1, \"tree\": {}}"},
		top + ", line 2: servePort must be a whole number":   {top: "{\n\"servePort\": \"1\", \"tree\": {}}"},
		top + `, line 1: "tree" is missing`:                  {top: "{}"},
		top + `, line 3: the $path "src" does not exist`:     {top: "{\"tree\":\n{\n\"$path\": \"src\"}}"},
		top + `, line 2: "Mine" needs a $className`:          {top: "{\"tree\": {\"$className\": \"DataModel\",\n\"Mine\": {}}}"},
		top + `, line 1: "$classname" must be an object`:     {top: `{"tree": {"$classname": "Folder"}}`},
		"but its $path makes a ModuleScript":                 {top: `{"tree": {"$className": "Part", "$path": "a.lua"}}`, "a.lua": ""},
		"the project contains itself":                        {top: `{"tree": {"$path": "."}}`},
		`line 1: "lua" is not a kind of file`:                {top: mounting(`"syncRules": [{"pattern": "*", "use": "lua"}],`)},
		`"{a" is not a valid glob`:                           {top: mounting(`"globIgnorePaths": ["{a"],`)},
		"a.model.json, line 2: an instance has no className": {top: mounting(""), "src/a.model.json": "{\"className\": \"Part\", \"children\": [\n{}]}"},
		"a.rbxm: it is not a Roblox model":                   {top: mounting(""), "src/a.rbxm": "<roblox!" + strings.Repeat("\xff", 60)},
		"holds no default.project.json":                      {},
	} {
		if got := outline(rojo.Resolve(write(t, t.TempDir(), contents), nil)); !strings.Contains(got, want) {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAWatchedTreeIsKeptUntilItsFilesChange(t *testing.T) {
	dir := write(t, t.TempDir(), files{
		"default.project.json": `{"tree": {"$path": "src", "P": {"$path": {"optional": "lib/p"}}}}`, "src/a/init.meta.json": "{}", "lib/.keep": "",
	})
	watched := watch.New(func(inputs *watch.Inputs) (*rojo.Tree, error) { return rojo.Resolve(dir, inputs) })
	for i, step := range []struct{ file, content, want string }{
		{"src/a/b.lua", "", "a:Folder, a/b:ModuleScript"},
		{"src/a/init.meta.json", `{"className": "Model"}`, "a:Model, a/b:ModuleScript"},
		{"lib/p/init.lua", "", "a:Model, a/b:ModuleScript, P:ModuleScript"},
	} {
		past := time.Now().Add(-time.Duration(i+1) * time.Hour)
		if err := filepath.WalkDir(dir, func(path string, _ os.DirEntry, _ error) error { return os.Chtimes(path, past, past) }); err != nil {
			t.Fatal(err)
		}
		first, _ := watched.Get()
		if second, _ := watched.Get(); first != second {
			t.Fatal("an unchanged project was resolved again")
		}
		write(t, dir, files{step.file: step.content})
		if got := outline(watched.Get()); got != step.want {
			t.Errorf("after writing %s: %s", step.file, got)
		}
	}
}

func BenchmarkResolveTenThousandFiles(b *testing.B) {
	contents := files{"default.project.json": mounting(`"globIgnorePaths": ["**/*.spec.luau"],`)}
	for i := range 10_000 {
		contents[fmt.Sprintf("src/%d/%d/m%d.luau", i/200, i/10, i)] = ""
	}
	dir := write(b, b.TempDir(), contents)
	for b.Loop() {
		if _, err := rojo.Resolve(dir, nil); err != nil {
			b.Fatal(err)
		}
	}
}
