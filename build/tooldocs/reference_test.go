package main

import (
	"context"
	"os"
	"strings"
	"testing"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/product"
	"studio-sidecar/backend/toollist"
)

func TestReferenceIsCurrent(t *testing.T) {
	committed, err := os.ReadFile("../../" + page)
	if err != nil {
		t.Fatal(err)
	}
	if string(committed) != reference(product.Catalog()) {
		t.Fatalf("%s differs from the catalogue. Run: go run ./build generate", page)
	}
}

func TestEmbeddedToolListIsCurrent(t *testing.T) {
	committed, _ := os.ReadFile("../../" + toollist.File)
	if current, err := toollist.Generate(product.Catalog()); err != nil || string(committed) != string(current) {
		t.Fatalf("%s differs from the catalogue (%v). Run: go run ./build generate", toollist.File, err)
	}
}

func TestReferenceShowsToolsOnlyWithNestedArguments(t *testing.T) {
	type edit struct {
		Kind string `json:"kind" enum:"add,drop" jsonschema:"a|b under <Service>"`
	}
	type input struct {
		Edits []edit `json:"edits,omitempty"`
	}
	type output struct {
		Count   int    `json:"count"`
		Warning string `json:"warning,omitempty"`
	}
	run := func(context.Context, *catalog.Call, input) (output, error) { return output{}, nil }
	text := reference(catalog.Catalog{
		catalog.Define(catalog.About{Name: "roblox_edit", Reach: catalog.Listed, Effect: catalog.Write}, run),
		catalog.Define(catalog.About{Name: "key_set", Reach: catalog.Person}, run),
	})
	for _, want := range []string{
		"| `edits` | list of object |  |",
		"| `edits[].kind` | `add` or `drop`, required | a\\|b under \\<Service> |",
		"Result: `count`, `warning?`.",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("missing %q in:\n%s", want, text)
		}
	}
	if strings.Contains(text, "key_set") {
		t.Error("an operation for the person is shown as a tool")
	}
}
