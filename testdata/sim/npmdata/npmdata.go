// Package npmdata embeds what go generate takes from npm packages: the Luau VM and Roblox's API.
package npmdata

import (
	"embed"
	"fmt"
	"strings"
)

//go:generate go run ./extract ../node_modules generated

//go:embed all:generated
var generated embed.FS

// Wasm returns the Luau VM as a WebAssembly module.
func Wasm() ([]byte, error) { return read("luau.wasm") }

// API maps keys such as "class Part", "enum Material" and "list services" to space-separated descriptions.
func API() (map[string]string, error) {
	text, err := read("api.txt")
	if err != nil {
		return nil, err
	}
	api := map[string]string{}
	for line := range strings.Lines(string(text)) {
		key, description, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		api[key] = description
	}
	return api, nil
}

func read(name string) ([]byte, error) {
	data, err := generated.ReadFile("generated/" + name)
	if err != nil {
		return nil, fmt.Errorf("built without %s: run `npm ci --ignore-scripts` and `go generate ./...`, then build again", name)
	}
	return data, nil
}
