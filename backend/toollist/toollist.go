// Package toollist is the catalogue's tools, generated ahead. Every AI client starts a process that lists them,
// and working them out there would take it past its memory target.
package toollist

import (
	_ "embed"
	"encoding/json"

	"studio-sidecar/backend/catalog"
)

// File is where "go run ./build generate" writes the list.
const File = "backend/toollist/tools.json"

//go:embed tools.json
var generated []byte

// Tool is what a client is told of one tool.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Effect      catalog.Effect  `json:"effect"`
	Listed      bool            `json:"listed"`
	InputSchema json.RawMessage `json:"inputSchema"`
}

// All returns the tools in the catalogue's order.
func All() (tools []Tool, err error) {
	err = json.Unmarshal(generated, &tools)
	return tools, err
}

// Generate returns the content of File: one tool on each line.
func Generate(operations catalog.Catalog) ([]byte, error) {
	var text []byte
	separator := "[\n"
	for _, op := range operations.Tools() {
		schema, err := json.Marshal(op.Schema())
		if err != nil {
			return nil, err
		}
		line, err := json.Marshal(Tool{op.Name, op.Description, op.Effect, op.Reach == catalog.Listed, schema})
		if err != nil {
			return nil, err
		}
		text, separator = append(append(text, separator...), line...), ",\n"
	}
	return append(text, "\n]\n"...), nil
}
