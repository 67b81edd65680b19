package main

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"studio-sidecar/backend/catalog"
)

const introduction = `# Tools

<!-- Generated from the catalogue by "go run ./build generate". Edit the operations, not this page. -->

These are the tools that AI clients call over MCP. From a terminal, use ` + "`studio-sidecar call TOOL JSON`" + `.

A tool's effect (read, write, code or permanent) decides whether it needs your approval. The one shown is the
strongest that any arguments can have: a dry run is a read. A result field marked ` + "`?`" + ` may be absent.
`

func reference(all catalog.Catalog) string {
	tools := all.Tools()
	slices.SortFunc(tools, func(a, b catalog.Operation) int { return strings.Compare(a.Name, b.Name) })
	var text strings.Builder
	text.WriteString(introduction)
	for _, tool := range tools {
		writeTool(&text, tool)
	}
	return text.String()
}

func writeTool(text *strings.Builder, tool catalog.Operation) {
	listing := "In the default tool list."
	if tool.Reach != catalog.Listed {
		listing = "Not in the default tool list; `--tools full` shows it."
	}
	fmt.Fprintf(text, "\n## %s\n\n%s\n\nEffect: **%s**. %s\n", tool.Name, escape(tool.Description), tool.Effect, listing)
	if rows := argumentRows("", tool.Schema()); len(rows) > 0 {
		fmt.Fprintf(text, "\n| Argument | Type | Meaning |\n|---|---|---|\n%s", strings.Join(rows, ""))
	}
	if fields := resultFields(tool.Out); len(fields) > 0 {
		fmt.Fprintf(text, "\nResult: %s.\n", strings.Join(fields, ", "))
	}
}

// argumentRows has a row for each property, and for each of its own properties in turn.
func argumentRows(prefix string, object *jsonschema.Schema) (rows []string) {
	names := object.PropertyOrder
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(object.Properties))
	}
	for _, name := range names {
		property := object.Properties[name]
		kind := typeName(property)
		if slices.Contains(object.Required, name) {
			kind += ", required"
		}
		rows = append(rows, fmt.Sprintf("| `%s%s` | %s | %s |\n", prefix, name, kind, escape(property.Description)))
		if property.Items != nil {
			name, property = name+"[]", property.Items
		}
		rows = append(rows, argumentRows(prefix+name+".", property)...)
	}
	return rows
}

func typeName(schema *jsonschema.Schema) string {
	if schema.Items != nil {
		return "list of " + typeName(schema.Items)
	}
	if len(schema.Enum) == 0 {
		return schema.Type
	}
	choices := make([]string, len(schema.Enum))
	for i, choice := range schema.Enum {
		choices[i] = fmt.Sprintf("`%v`", choice)
	}
	return strings.Join(choices, " or ")
}

func resultFields(result reflect.Type) (fields []string) {
	for result.Kind() == reflect.Pointer {
		result = result.Elem()
	}
	if result.Kind() != reflect.Struct {
		return nil
	}
	for _, field := range reflect.VisibleFields(result) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		if strings.Contains(options, "omit") {
			name += "?"
		}
		fields = append(fields, "`"+name+"`")
	}
	return fields
}

// escape keeps descriptions, which are plain text, from being read as Markdown or HTML.
func escape(text string) string {
	return strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "*", `\*`, "\n", " ").Replace(text)
}
