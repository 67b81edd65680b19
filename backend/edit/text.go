package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"studio-sidecar/backend/problem"
)

// Edit is one change to a text. Which kind follows from the fields that it has.
type Edit struct {
	Old       string  `json:"old,omitempty"`
	New       *string `json:"new,omitempty"`
	All       bool    `json:"all,omitempty"`
	StartLine int     `json:"startLine,omitempty"`
	EndLine   int     `json:"endLine,omitempty"`
	AfterLine *int    `json:"afterLine,omitempty"`
}

// splice replaces whole lines, counted from 0, up to but without end.
type splice struct {
	start, end int
	text       string
}

// Apply makes the edits. Line numbers all mean the text as it was read, so those edits go first, together.
// Replacements follow in order, and each sees the one before.
func Apply(source string, edits []Edit) (string, error) {
	lines, ending := slices.Collect(strings.Lines(source)), lineEnding(source)
	var splices []splice
	for i, edit := range edits {
		if err := edit.check(len(lines)); err != nil {
			return "", numbered(i, err)
		}
		if text := withEnding(deref(edit.New), ending); edit.AfterLine != nil {
			splices = append(splices, splice{*edit.AfterLine, *edit.AfterLine, cmp.Or(text, ending)})
		} else if edit.StartLine > 0 {
			splices = append(splices, splice{edit.StartLine - 1, max(edit.EndLine, edit.StartLine), text})
		}
	}
	source, err := spliceLines(lines, splices, ending)
	for i, edit := range edits {
		if err == nil && edit.Old != "" {
			source, err = replace(source, edit, ending)
			err = numbered(i, err)
		}
	}
	return source, err
}

func deref(text *string) string { return *cmp.Or(text, new(string)) }

func numbered(index int, err error) error {
	if err == nil {
		return nil
	}
	failure := *problem.From(err)
	failure.Cause = fmt.Sprintf("edit %d: %s", index+1, failure.Cause)
	return &failure
}

func (e Edit) check(lineCount int) error {
	kinds := 0
	for _, given := range []bool{e.Old != "", e.StartLine != 0 || e.EndLine != 0, e.AfterLine != nil} {
		if given {
			kinds++
		}
	}
	switch {
	case kinds != 1 || (e.New == nil && e.StartLine == 0):
		return problem.Refuse("bad_edit", "it must be one of {old, new}, {startLine, endLine, new} and {afterLine, new}.")
	case e.AfterLine != nil && (*e.AfterLine < 0 || *e.AfterLine > lineCount),
		e.Old == "" && e.AfterLine == nil && (e.StartLine < 1 || max(e.StartLine, e.EndLine) > lineCount || (e.EndLine != 0 && e.EndLine < e.StartLine)):
		return problem.Refuse("bad_range", "the script has %d lines, so it has no such range.", lineCount).
			WithFix("Lines count from 1, endLine is included, and afterLine 0 is the top.")
	default:
		return nil
	}
}

// lineEnding is the one that most lines have.
func lineEnding(source string) string {
	if 2*strings.Count(source, "\r\n") > strings.Count(source, "\n") {
		return "\r\n"
	}
	return "\n"
}

func withEnding(text, ending string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", ending)
}

func spliceLines(lines []string, splices []splice, ending string) (string, error) {
	unended := len(lines) > 0 && !strings.HasSuffix(lines[len(lines)-1], "\n")
	if unended {
		lines[len(lines)-1] += ending
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var text strings.Builder
	next := 0
	for _, s := range splices {
		if s.start < next {
			return "", problem.Refuse("bad_edit", "two edits overlap at line %d.", s.start+1).WithFix("Make them one.")
		}
		text.WriteString(strings.Join(lines[next:s.start], "") + s.text)
		if next = s.end; s.text != "" && !strings.HasSuffix(s.text, "\n") {
			text.WriteString(ending)
		}
	}
	text.WriteString(strings.Join(lines[next:], ""))
	if unended {
		return strings.TrimSuffix(text.String(), ending), nil
	}
	return text.String(), nil
}

func replace(source string, edit Edit, ending string) (string, error) {
	// Scripts are read with plain line breaks, whichever they have.
	old := withEnding(edit.Old, ending)
	for _, other := range []string{"\n", "\r\n"} {
		if !strings.Contains(source, old) {
			old, ending = withEnding(edit.Old, other), other
		}
	}
	first := strings.Index(source, old)
	switch {
	case first < 0:
		return "", notFound(source, edit.Old)
	case !edit.All && strings.Contains(source[first+1:], old):
		return "", problem.Refuse("not_unique", "old occurs more than once, on lines %s.", linesOf(source, old)).
			WithFix("Include more of the text around it, or set all.")
	default:
		return strings.ReplaceAll(source, old, withEnding(*edit.New, ending)), nil
	}
}

func linesOf(source, text string) string {
	const most = 10
	var numbers []string
	for at := 0; len(numbers) < most; at++ {
		found := strings.Index(source[at:], text)
		if found < 0 {
			break
		}
		at += found
		numbers = append(numbers, fmt.Sprint(strings.Count(source[:at], "\n")+1))
	}
	return strings.Join(numbers, ", ")
}

// notFound points at the line that was most likely meant, since white space is the usual cause.
func notFound(source, old string) error {
	refusal := problem.Refuse("no_match", "old is not in the script.")
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	firstLine, _, _ := strings.Cut(strings.TrimSpace(old), "\n")
	for i, line := range strings.Split(source, "\n") {
		if firstLine != "" && strings.Contains(squeeze(line), squeeze(firstLine)) {
			return refusal.WithFix("Line %d is like its start: %.200q. Read from there and copy the text exactly, tabs included.", i+1, line)
		}
	}
	return refusal.WithFix("Read the script again, and copy the text exactly.")
}
