// Package change makes batches of changes to a place, all or nothing, and works out their inverses beforehand.
package change

import (
	"embed"
	"encoding/json"
	"slices"
	"unicode/utf8"

	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/values"
)

//go:embed change/*.luau
var files embed.FS

var (
	libraries    = []luau.Library{files, paths.Library(), values.Library(), mirror.Library()}
	planProgram  = mirror.Link(libraries, "core/parcel", "change/plan")
	firstProgram = mirror.Link(libraries, "core/parcel", "change/apply")
	laterProgram = luau.Link(libraries, "core/parcel", "change/apply")
)

// Kind is what an operation does.
type Kind string

// The kinds. A planned step is never Bind, Ensure or ClearTags.
const (
	// Bind only finds At, for As.
	Bind Kind = "bind"
	Make Kind = "make"
	// Ensure finds the child of Parent with Name and Ordinal, or else makes something to stand for it.
	Ensure Kind = "ensure"
	Copy   Kind = "copy"
	// Unpack brings back a removed subtree from Blob.
	Unpack Kind = "unpack"
	// Move keeps the parent or the name when it is not given.
	Move   Kind = "move"
	Remove Kind = "remove"
	Set    Kind = "set"
	// ClearTags removes all but Keep.
	ClearTags Kind = "clearTags"
)

// Aspect is what Set sets.
type Aspect string

// The value of a Tag is a boolean, and that of a Source the hash of stored content.
const (
	Property  Aspect = "property"
	Attribute Aspect = "attribute"
	Tag       Aspect = "tag"
	Source    Aspect = "source"
)

// Ref names an instance in one of three ways, as the place is after the operations before it.
type Ref struct {
	Path  paths.Path `json:"path,omitempty"`
	Route Text       `json:"route,omitempty"`
	// Handle is the As of an earlier operation.
	Handle int `json:"handle,omitempty"`
}

// Op is one operation. Stored ones are the inverses of a restore point.
type Op struct {
	Kind    Kind  `json:"kind,omitempty"`
	At      *Ref  `json:"at,omitempty"`
	Parent  *Ref  `json:"parent,omitempty"`
	Name    *Text `json:"name,omitempty"`
	Ordinal int   `json:"ordinal,omitempty"`
	As      int   `json:"as,omitempty"`
	// Unique refuses a name that is taken. Fresh makes Ensure make.
	Unique    bool   `json:"unique,omitempty"`
	Fresh     bool   `json:"fresh,omitempty"`
	ClassName string `json:"className,omitempty"`
	Blob      string `json:"blob,omitempty"`

	Aspect Aspect `json:"aspect,omitempty"`
	Key    Text   `json:"key,omitempty"`
	Value  any    `json:"value,omitempty"`
	// Ref is the instance that the value names.
	Ref  *Ref     `json:"ref,omitempty"`
	Keep []string `json:"keep,omitempty"`
	// Patch is the text of a Source. In a plan it asks for a syntax check.
	Patch []any `json:"patch,omitempty"`

	// Expect is Studio's fingerprint of what must be there now. Had gives that as a value instead.
	Expect string `json:"expect,omitempty"`
	Had    *Had   `json:"had,omitempty"`
	// Guard makes Set only compare, and Remove take scripts inside its instance for later work.
	Guard bool `json:"guard,omitempty"`
	// Optional lets a restore go on unforced when an instance is gone.
	Optional bool `json:"optional,omitempty"`
	// Number is the caller's own count, from 1, for messages.
	Number int `json:"number,omitempty"`
}

// Had is a value that may be nil.
type Had struct {
	Value any `json:"value,omitempty"`
}

// Step is an operation with everything resolved, and the operations that take it back.
type Step struct {
	Op
	// ToolPath is set on a script that only Studio's multi_edit may make.
	ToolPath string `json:"toolPath,omitempty"`
	Undo     []Op   `json:"undo"`
}

// Text is a name that keeps every byte when it is stored as JSON.
type Text string

// Named returns a name for Op.Name.
func Named(name string) *Text { return new(Text(name)) }

// MarshalJSON marks bytes that are not UTF-8, as core/values.luau does.
func (t Text) MarshalJSON() ([]byte, error) {
	if utf8.ValidString(string(t)) {
		return json.Marshal(string(t))
	}
	return json.Marshal(map[string]any{"$type": "bytes", "base64": []byte(t)})
}

// UnmarshalJSON accepts both forms.
func (t *Text) UnmarshalJSON(data []byte) error { return (*luau.Text)(t).UnmarshalJSON(data) }

// Content returns the hashes of the stored content that operations need.
func Content(ops []Op) (hashes []string) {
	for _, op := range ops {
		if hash := op.content(); hash != "" {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}

func (op Op) content() string {
	if hash, isText := op.Value.(string); isText && op.Aspect == Source && !op.Guard {
		return hash
	}
	return op.Blob
}

// Undo returns the operations that take back steps.
func Undo(steps []Step) (ops []Op) {
	for _, step := range slices.Backward(steps) {
		ops = append(ops, step.Undo...)
	}
	return ops
}
