package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/product"
)

func TestCommittedTypesMatchTheCatalogue(t *testing.T) {
	dir := filepath.Join("..", "..", outputDir)
	want := generate(product.Catalog())
	for name, text := range want {
		if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != text {
			t.Errorf("%s is out of date. Run: go run ./frontend/typegen", name)
		}
	}
	if files, _ := os.ReadDir(dir); len(files) != len(want) {
		t.Errorf("there are %d generated files, want %d. Run: go run ./frontend/typegen", len(files), len(want))
	}
}

type shared struct {
	ID   int    `json:"id"`
	Note string `json:"note"`
}

type node struct {
	*shared
	ID       string           `json:"id"`
	Children []node           `json:"children"`
	Kinds    []string         `json:"kinds,omitempty" enum:"a,b"`
	At       time.Time        `json:"at,omitzero"`
	Raw      *json.RawMessage `json:"raw"`
	Picture  []byte           `json:"picture,omitempty"`
	Skipped  bool             `json:"-"`
}

func TestTypesFollowTheJSONForm(t *testing.T) {
	op := catalog.Define(catalog.About{Name: "tree_get"}, func(context.Context, *catalog.Call, catalog.None) (node, error) {
		return node{shared: &shared{}}, nil
	})
	got := strings.Join(strings.Fields(generate(catalog.Catalog{op})["typegen.d.ts"]), " ")
	for _, want := range []string{
		`tree_get: { input: Record<string, never>; output: Hub.typegen.node };`,
		`interface node { note?: string; id: string; children: Hub.typegen.node[] | null; kinds?: ("a" | "b")[]; ` +
			`at?: string; raw: unknown; picture?: string; }`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("missing %s\nin %s", want, got)
		}
	}
}
