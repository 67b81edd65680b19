package console

import (
	"fmt"
	"regexp"
	"strconv"
	"sync"
	"time"

	"studio-sidecar/backend/place"
)

// Level is how serious a line is.
type Level string

// The levels, least serious first.
const (
	Output  Level = "output"
	Info    Level = "info"
	Warning Level = "warning"
	Error   Level = "error"
)

// Line is one message. An error also says where it was raised.
type Line struct {
	Level Level  `json:"level"`
	Text  string `json:"text"`
	Location
	// Count is set when the message came more than once. Time is then the first's.
	Count     int             `json:"count,omitempty"`
	DataModel place.DataModel `json:"dataModel"`
	Time      time.Time       `json:"time"`
	Stack     []Location      `json:"stack,omitempty"`
}

// Location is a line of a script.
type Location struct {
	// Script is the path to edit: for a copy made at run time, that of its original.
	Script   string `json:"script,omitempty"`
	Line     int    `json:"line,omitempty"`
	Function string `json:"function,omitempty"`
	// File is set in a Rojo project.
	File string `json:"file,omitempty"`
}

func (l Location) String() string {
	if l.Script == "" {
		return ""
	}
	if l.File != "" {
		return fmt.Sprintf("%s:%d", l.File, l.Line)
	}
	return fmt.Sprintf("%s:%d", l.Script, l.Line)
}

var (
	framePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^Script '(.*)', Line (\d+)(?: - (?:function )?(.*))?$`)
	})
	raisedPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\w+\..+?):(\d+): `) })
)

func parseFrame(text string) Location {
	match := framePattern().FindStringSubmatch(text)
	if match == nil {
		return Location{Function: text}
	}
	line, _ := strconv.Atoi(match[2])
	return Location{Script: match[1], Line: line, Function: match[3]}
}

// raisedAt is the place that the message names, or else the top of its stack.
func (l Line) raisedAt() Location {
	if match := raisedPattern().FindStringSubmatch(l.Text); match != nil {
		line, _ := strconv.Atoi(match[2])
		return Location{Script: match[1], Line: line}
	}
	if len(l.Stack) > 0 {
		return Location{Script: l.Stack[0].Script, Line: l.Stack[0].Line}
	}
	return Location{}
}

// Collapse counts repeats: of a warning or error wherever they are, and of other lines in a row, where order matters.
func Collapse(lines []Line) []Line {
	collapsed, seen := []Line{}, map[string]int{}
	for _, line := range lines {
		key := fmt.Sprint(line.Level, line.DataModel, line.Stack, line.Text)
		at, repeated := seen[key]
		if repeated && (line.Level == Error || line.Level == Warning || at == len(collapsed)-1) {
			collapsed[at].Count = max(collapsed[at].Count, 1) + max(line.Count, 1)
			continue
		}
		seen[key] = len(collapsed)
		collapsed = append(collapsed, line)
	}
	return collapsed
}
