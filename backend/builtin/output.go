package builtin

import (
	"slices"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/wire"
)

// Output is Studio's reply, whole, and what we have to add.
type Output struct {
	IsError bool `json:"isError"`
	Remarks
	Text string `json:"text"`

	texts   []string
	images  []catalog.Image
	failure *problem.Problem
}

// Remarks are ours. Over MCP they follow Studio's own content, as one more text.
type Remarks struct {
	Note         string     `json:"note,omitempty"`
	CheckpointID string     `json:"checkpointId,omitempty"`
	Inserted     *Insertion `json:"inserted,omitempty"`
}

// Outcome implements catalog.Judged.
func (o Output) Outcome() problem.Outcome {
	if o.failure != nil {
		return o.failure.Outcome
	}
	return problem.Applied
}

// Images implements catalog.Illustrated.
func (o Output) Images() []catalog.Image { return o.images }

// Texts implements catalog.Verbatim.
func (o Output) Texts() []string {
	if o.Remarks == (Remarks{}) {
		return o.texts
	}
	remarks, _ := wire.Encode(o.Remarks)
	return append(slices.Clone(o.texts), string(remarks))
}

func (o Output) codeOr(err error) string {
	switch {
	case err != nil:
		return problem.From(err).Code
	case o.failure != nil:
		return o.failure.Code
	default:
		return ""
	}
}
