package rojo_test

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"studio-sidecar/backend/rojo"
)

// Rojo's own build tests are MPL-2.0, so they are kept beside the checkout and not in it.
const fixtures = "../../../shared/rojo-fixtures"

type builtItem struct {
	Class      string `xml:"class,attr"`
	Properties struct {
		All []struct {
			Name string `xml:"name,attr"`
			Text string `xml:",chardata"`
		} `xml:",any"`
	}
	Items []builtItem `xml:"Item"`
}

func (item builtItem) property(name string) string {
	for _, property := range item.Properties.All {
		if property.Name == name {
			return property.Text
		}
	}
	return ""
}

func TestEveryTreeOfRojosOwnBuildTests(t *testing.T) {
	projects, _ := filepath.Glob(fixtures + "/build-tests/*")
	if len(projects) == 0 {
		t.Skip("Rojo's build tests are not at", fixtures)
	}
	if len(projects) != 45 {
		t.Fatalf("found %d projects", len(projects))
	}
	for _, project := range projects {
		t.Run(filepath.Base(project), func(t *testing.T) {
			snapshot, err := os.ReadFile(fixtures + "/build-test-snapshots/end_to_end__tests__build__" + filepath.Base(project) + ".snap")
			if err != nil {
				t.Fatal(err)
			}
			var built builtItem
			if err := xml.Unmarshal(snapshot[strings.Index(string(snapshot), "<roblox"):], &built); err != nil {
				t.Fatal(err)
			}
			tree, err := rojo.Resolve(project, nil)
			if err != nil {
				t.Fatal(err)
			}
			compare(t, []*rojo.Node{tree.Root}, built.Items)
		})
	}
}

func compare(t *testing.T, nodes []*rojo.Node, items []builtItem) {
	t.Helper()
	if len(nodes) != len(items) {
		t.Fatalf("%d instances, and Rojo builds %d", len(nodes), len(items))
	}
	runContexts := map[string]string{"0": "Legacy", "1": "Server", "2": "Client", "3": "Plugin"}
	for i, node := range nodes {
		item := items[i]
		got := fmt.Sprintln(node.Name, node.Class, node.RunContext)
		if want := fmt.Sprintln(item.property("Name"), item.Class, runContexts[item.property("RunContext")]); got != want {
			t.Errorf("got %swant %s", got, want)
		}
		if node.HasSource {
			if file, _ := os.ReadFile(node.Origin); rojo.SourceOf(file) != item.property("Source") {
				t.Errorf("%s is not the source of %s", node.Origin, node.Name)
			}
		}
		compare(t, node.Children, item.Items)
	}
}
