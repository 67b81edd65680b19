package console

import (
	"context"
	"embed"
	"fmt"
	"strings"
	"time"

	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/studio"
)

//go:embed console/*.luau
var files embed.FS

var historyProgram = luau.Link([]luau.Library{files}, "console/history")

const readLimit = 20 * time.Second

// cursor is a place in one DataModel's history; console/history.luau explains it.
type cursor struct {
	World  string  `json:"world"`
	Second float64 `json:"second"`
	Seen   int     `json:"seen"`
	All    string  `json:"all"`
	Last   string  `json:"last"`
}

// Reader reads one DataModel's output, each line once.
type Reader struct {
	Link      *studio.Link
	Studio    place.Studio
	DataModel place.DataModel
	// Missed says that Studio has forgotten lines before they were read.
	Missed bool

	cursor *cursor
	// backlog counts the lines still to read of those that were there when this round of reading began.
	backlog int
}

type entry struct {
	Kind   string
	Second float64
	Text   luau.Text
	Bytes  int
}

// Skip moves past everything that has been printed so far.
func (r *Reader) Skip(ctx context.Context) error {
	_, _, err := r.call(ctx, luau.Args{"skip": true, "budget": 0})
	r.Missed = false
	return err
}

// Next returns about budget bytes of new lines, and whether there are more. Lines that come meanwhile
// are left for the next round, because a game can print faster than it is read.
func (r *Reader) Next(ctx context.Context, budget int) (lines []Line, more bool, err error) {
	entries, more, err := r.call(ctx, luau.Args{"budget": budget})
	inStack := false
	for _, printed := range entries {
		line := printed.line(r.DataModel)
		switch last := len(lines) - 1; {
		case line.Level == Info && line.Text == "Stack Begin" && last >= 0:
			inStack = true
		case inStack && line.Level == Info && line.Text == "Stack End":
			inStack = false
		case inStack && line.Level == Info:
			lines[last].Stack = append(lines[last].Stack, parseFrame(line.Text))
		default:
			lines, inStack = append(lines, line), false
		}
	}
	return lines, more, err
}

func (r *Reader) call(ctx context.Context, args luau.Args) ([]entry, bool, error) {
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	args["cursor"] = r.cursor
	reply, err := r.Link.Luau(ctx, r.Studio, studio.Call{Program: historyProgram, DataModel: r.DataModel, Args: args})
	if err != nil {
		r.backlog = 0
		return nil, false, err
	}
	var page struct {
		Lines  []entry
		Cursor *cursor
		Missed bool
		Left   int
	}
	if err := reply.Decode(&page); err != nil {
		return nil, false, err
	}
	r.cursor, r.Missed = page.Cursor, r.Missed || page.Missed
	if r.backlog > 0 {
		page.Left = min(page.Left, max(r.backlog-len(page.Lines), 0))
	}
	r.backlog = page.Left
	return page.Lines, r.backlog > 0, nil
}

func (e entry) line(dataModel place.DataModel) Line {
	levels := map[string]Level{"MessageInfo": Info, "MessageWarning": Warning, "MessageError": Error}
	line := Line{Level: Output, DataModel: dataModel, Time: time.UnixMilli(int64(e.Second * 1000)).UTC(), Text: strings.ToValidUTF8(string(e.Text), "\uFFFD")}
	if level, known := levels[e.Kind]; known {
		line.Level = level
	}
	if e.Bytes > len(e.Text) {
		line.Text += fmt.Sprintf("… (cut from %d bytes)", e.Bytes)
	}
	return line
}
