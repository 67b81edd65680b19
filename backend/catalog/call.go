package catalog

import (
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
)

// Call is what a handler knows of the call that it serves.
type Call struct {
	ID     string
	Tool   string
	Caller Caller
	// Studio is the resolved place, for inputs that embed place.Target.
	Studio place.Studio
	// OnProgress and Host are set by whoever runs the call.
	OnProgress func(Progress)
	Host       Host
}

// Progress says what a call is doing or waiting for. Total is 0 when it is not known.
type Progress struct {
	Text  string `json:"text"`
	Done  int64  `json:"done,omitempty"`
	Total int64  `json:"total,omitempty"`
	// NeedsPerson says that nothing goes on until the person acts.
	NeedsPerson bool `json:"needsPerson,omitempty"`
}

// Report passes progress on to the caller.
func (c *Call) Report(progress Progress) {
	if c.OnProgress != nil {
		c.OnProgress(progress)
	}
}

// Preview is what the person sees before approving a call.
type Preview struct {
	// Summary says in a few words what would happen: "Run Luau in Edit".
	Summary string `json:"summary"`
	Facts   []Fact `json:"facts,omitempty"`
	Luau    string `json:"luau,omitempty"`
	Diffs   []Diff `json:"diffs,omitempty"`
	Warning string `json:"warning,omitempty"`
}

// Fact is one labelled line of a preview.
type Fact struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// Diff is one text as it is and as it would be.
type Diff struct {
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// Judged is an output that can describe a call that did not succeed. Any other output counts as applied.
type Judged interface{ Outcome() problem.Outcome }

// Illustrated is an output that carries pictures, which MCP clients get as image content.
type Illustrated interface{ Images() []Image }

// Verbatim is an output that MCP clients get as these texts, not as JSON.
type Verbatim interface{ Texts() []string }

// Image is a picture in a reply.
type Image struct {
	MIMEType string `json:"mimeType"`
	Data     []byte `json:"data"`
}

// None is the input or output of an operation that has none.
type None struct{}
