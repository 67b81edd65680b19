// Package textedit holds what the JSONC and TOML editors share: replacing a range of
// text, finding lines, and saying where a file is wrong.
package textedit

import (
	"fmt"
	"strings"
)

// BOM is the UTF-8 byte order mark. The editors read past it and keep it.
const BOM = "\uFEFF"

// SyntaxError says why and where a file cannot be read.
type SyntaxError struct {
	Line  int
	Cause string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d: %s", e.Line, e.Cause)
}

// Replace puts with in place of text[start:end].
func Replace(text string, start, end int, with string) string {
	return text[:start] + with + text[end:]
}

// Newline is the line end that most of text uses.
func Newline(text string) string {
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		return "\r\n"
	}
	return "\n"
}

// Line is the number, from 1, of the line that holds offset.
func Line(text string, offset int) int {
	return 1 + strings.Count(text[:offset], "\n")
}

// LineStart is the offset at which the line that holds offset starts.
func LineStart(text string, offset int) int {
	return strings.LastIndexByte(text[:offset], '\n') + 1
}

// LineEnd is the offset of the line end that follows offset, or the end of text.
func LineEnd(text string, offset int) int {
	length := strings.IndexByte(text[offset:], '\n')
	if length < 0 {
		return len(text)
	}
	return offset + len(strings.TrimSuffix(text[offset:offset+length], "\r"))
}

// BeforeNewline steps back over the line end that finishes at offset, if there is one.
func BeforeNewline(text string, offset int) int {
	line, found := strings.CutSuffix(text[:offset], "\n")
	if !found {
		return offset
	}
	return len(strings.TrimSuffix(line, "\r"))
}

// Indent is the white space at the start of the line that holds offset.
func Indent(text string, offset int) string {
	line := text[LineStart(text, offset):offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// Blank reports whether text is only white space.
func Blank(text string) bool {
	return strings.Trim(text, " \t\r\n") == ""
}

// KeepingBOM runs edit on text without its byte order mark, and puts the mark back.
func KeepingBOM(text string, edit func(body string) (string, error)) (string, error) {
	body := strings.TrimPrefix(text, BOM)
	edited, err := edit(body)
	if err != nil {
		return "", err
	}
	return text[:len(text)-len(body)] + edited, nil
}
