package scripts

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/results"
)

// fieldsSize is about what a script's entry takes besides its path and text.
const fieldsSize = 150

// Range is a script, or some of its lines.
type Range struct {
	Path      string `json:"path"`
	StartLine int    `json:"startLine,omitempty"`
	EndLine   int    `json:"endLine,omitempty"`
	// SkipBytes continues a line that is longer than a page.
	SkipBytes int `json:"skipBytes,omitempty"`
}

// ReadInput names scripts.
type ReadInput struct {
	place.Target
	Scripts []Range `json:"scripts"`
}

// Text is some lines of a script, each as its number, a tab and the line.
type Text struct {
	Path      string `json:"path"`
	ClassName string `json:"className"`
	// Hash is of the whole source.
	Hash      string `json:"hash"`
	LineCount int    `json:"lineCount"`
	Note      string `json:"note,omitempty"`
	ownership.Provenance
	Text string `json:"text"`
}

// ReadOutput is one page of scripts.
type ReadOutput struct {
	Note string `json:"note,omitempty"`
	// Next is what did not fit.
	Next []Range `json:"next,omitempty"`
	// Problems are the scripts that could not be read, when others could.
	Problems []*problem.Problem `json:"problems,omitempty"`
	Scripts  []Text             `json:"scripts"`
}

func (s *Service) read(ctx context.Context, call *catalog.Call, in ReadInput) (ReadOutput, error) {
	index, note, err := s.open(ctx, call)
	if err != nil {
		return ReadOutput{}, err
	}
	out, room := ReadOutput{Note: note, Scripts: []Text{}}, results.PageSize
	describe := s.describer(call)
	for i, wanted := range in.Scripts {
		if room <= 0 {
			out.Next = append(out.Next, in.Scripts[i:]...)
			break
		}
		text, rest, err := s.readOne(index, describe, wanted, room)
		if err != nil {
			out.Problems, room = append(out.Problems, problem.From(err)), room-2*len(err.Error())
			continue
		}
		out.Scripts, room = append(out.Scripts, text), room-len(text.Text)-len(text.Path)-text.Size()-fieldsSize
		if rest != nil {
			out.Next, room = append(out.Next, *rest), 0
		}
	}
	if len(out.Scripts) == 0 && len(out.Problems) > 0 {
		return out, out.Problems[0]
	}
	return out, nil
}

func (s *Service) readOne(index *paths.Index, describe describer, wanted Range, room int) (text Text, rest *Range, err error) {
	script, err := index.Script(wanted.Path)
	if err != nil {
		return text, nil, err
	}
	wanted.Path = index.Text(script.Route)
	source, err := Source(s.Mirror.Store, script, wanted.Path)
	if err != nil {
		return text, nil, err
	}
	facts, err := s.Mirror.Facts(script)
	if err != nil {
		return text, nil, err
	}
	lines := slices.Collect(strings.Lines(source))
	if wanted.StartLine > max(len(lines), 1) || (wanted.EndLine != 0 && wanted.EndLine < max(wanted.StartLine, 1)) {
		return text, nil, problem.Refuse("bad_range", "%s has %d lines, so it has no such range.", wanted.Path, len(lines)).
			WithFix("Lines count from 1, and endLine is included.")
	}
	text = Text{Path: wanted.Path, ClassName: facts.ClassName, Hash: script.Source, LineCount: len(lines), Provenance: describe(script, source)}
	if !utf8.ValidString(source) {
		text.Note = "Bytes that are not UTF-8 are shown as U+FFFD. Edits elsewhere in the script keep them."
	}
	text.Text, rest = number(lines, wanted, room)
	return text, rest, nil
}

// number writes the wanted lines until the room is used up, and returns the range that is left.
func number(lines []string, wanted Range, room int) (string, *Range) {
	var text strings.Builder
	if wanted.EndLine > 0 {
		lines = lines[:min(wanted.EndLine, len(lines))]
	}
	for wanted.StartLine = max(wanted.StartLine, 1); wanted.StartLine <= len(lines); wanted.StartLine++ {
		line := withoutEnding(lines[wanted.StartLine-1])
		line = line[min(max(wanted.SkipBytes, 0), len(line)):]
		if text.Len() > 0 && text.Len()+len(line) > room {
			return text.String(), &wanted
		}
		shown := results.Start([]byte(line), results.PageSize)
		fmt.Fprintf(&text, "%d\t%s\n", wanted.StartLine, shown)
		if len(shown) < len(line) {
			wanted.SkipBytes += len(shown)
			return text.String(), &wanted
		}
		wanted.SkipBytes = 0
	}
	return text.String(), nil
}
