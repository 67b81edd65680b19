// Package jsonfile reads the JSON files that people write by hand, and says on which line they are wrong.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"studio-sidecar/backend/problem"
)

// Code is the problem code of every fault in a file.
const Code = "bad_file"

// Location is the details of such a problem. Line is 0 when the whole file is at fault.
type Location struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
}

// Fault describes what is wrong at this location.
func (l Location) Fault(cause string, args ...any) *problem.Problem {
	where := l.File
	if l.Line > 0 {
		where = fmt.Sprintf("%s, line %d", l.File, l.Line)
	}
	return problem.Refuse(Code, "%s: %s.", where, fmt.Sprintf(cause, args...)).WithFix("Correct the file.").WithDetails(l)
}

// Document is a parsed file. It may have had comments, trailing commas and a byte order mark.
type Document struct {
	Path string
	// Root is nil for a blank file.
	Root *hujson.Value
	// text is standard JSON in which everything has kept its offset.
	text []byte
}

// Read parses the file at path.
func Read(path string) (*Document, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, Location{File: path}.Fault("it cannot be read (%v)", errors.Unwrap(err))
	}
	text, read, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	if err != nil {
		return nil, Location{path, lineAt(data, read)}.Fault("it is not UTF-8 text").WithFix("Save it as UTF-8.")
	}
	doc := &Document{Path: path}
	if len(bytes.TrimSpace(text)) == 0 {
		return doc, nil
	}
	// A comment on the last line needs its line end.
	root, err := hujson.Parse(append(text, '\n'))
	if err != nil {
		at := Location{File: path}
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &at.Line)
		at.Line = min(at.Line, lineAt(text, len(bytes.TrimRight(text, " \t\r\n"))))
		_, cause, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
		return nil, at.Fault("it is not valid JSON (%s)", cause)
	}
	root.Standardize()
	doc.Root, doc.text = &root, root.Pack()
	return doc, nil
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}

// At locates a value of the document.
func (d *Document) At(value *hujson.Value) Location {
	if value == nil {
		return Location{File: d.Path}
	}
	return Location{d.Path, lineAt(d.text, value.StartOffset)}
}

// Find locates the value under these keys and indexes, or the nearest one around it.
func (d *Document) Find(steps ...any) Location {
	found := d.Root
	for i := 0; found != nil && i < len(steps); i++ {
		inner := found.Find("/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(fmt.Sprint(steps[i])))
		if inner == nil {
			break
		}
		found = inner
	}
	return d.At(found)
}

// Decode fills into from a value of the document, and refuses keys that into does not have.
func (d *Document) Decode(value *hujson.Value, into any) error { return d.decode(value, into, true) }

// DecodeKnown is Decode, but passes over unknown keys.
func (d *Document) DecodeKnown(value *hujson.Value, into any) error {
	return d.decode(value, into, false)
}

func (d *Document) decode(value *hujson.Value, into any, strict bool) error {
	if value == nil {
		return d.At(nil).Fault("it is empty")
	}
	text := d.text[value.StartOffset:value.EndOffset]
	decoder := json.NewDecoder(bytes.NewReader(text))
	if strict {
		decoder.DisallowUnknownFields()
	}
	err := decoder.Decode(into)
	if err == nil {
		return nil
	}
	at := func(offset int) Location { return Location{d.Path, lineAt(d.text, value.StartOffset+max(offset, 0))} }
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		what := "this"
		if wrong.Field != "" {
			what = wrong.Field
		}
		return at(int(wrong.Offset)).Fault("%s must be %s (found: %s)", what, describe(wrong.Type), wrong.Value)
	}
	if key, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return at(bytes.Index(text, []byte(key))).Fault("the key %s is not known", key)
	}
	return at(0).Fault("%s", strings.TrimSuffix(err.Error(), "."))
}

func describe(wanted reflect.Type) string {
	switch wanted.Kind() {
	case reflect.String:
		return "text in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	default:
		return "a whole number in range"
	}
}
