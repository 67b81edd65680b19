// Package console reads Studio's output with levels and times, and says where errors were raised.
package console

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/projects"
	"studio-sidecar/backend/results"
)

// pageBudget is such that one page on top of a nearly full reply still fits.
const pageBudget = results.PageSize / 3

// Input chooses lines.
type Input struct {
	place.Target
	DataModel place.DataModel `json:"dataModel,omitempty" enum:"Edit,Server,Client" jsonschema:"Default: all that are running."`
	Level     Level           `json:"level,omitempty" enum:"output,info,warning,error" jsonschema:"This level and worse."`
	Filter    string          `json:"filter,omitempty" jsonschema:"Text to look for, in any case."`
	Cursor    string          `json:"cursor,omitempty" jsonschema:"From the last reply: returns only what is new."`
}

// Page is output, oldest first.
type Page struct {
	Cursor string `json:"cursor"`
	// More says to call again with the cursor.
	More  bool   `json:"more"`
	Note  string `json:"note,omitempty"`
	Lines []Line `json:"lines"`
}

// Service offers roblox_console.
type Service struct {
	Mirror   *mirror.Mirror
	Projects *projects.Service
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{catalog.Define(catalog.About{
		Name: "roblox_console", Title: "Read the output", Reach: catalog.Listed, Effect: catalog.Read,
		Description: "Read Studio's output with levels and times. Errors have their script, line and stack; repeats are counted.",
		Keywords:    "log logs print warnings errors messages stack trace",
	}, s.read)}
}

func (s *Service) read(ctx context.Context, call *catalog.Call, in Input) (page Page, err error) {
	if in.DataModel != "" {
		return s.readFrom(ctx, call, in, []place.DataModel{in.DataModel})
	}
	err = s.Mirror.Link.WithLive(ctx, call.Studio.StudioID, func(live []place.DataModel) (err error) {
		page, err = s.readFrom(ctx, call, in, live)
		return err
	})
	return page, err
}

func (s *Service) readFrom(ctx context.Context, call *catalog.Call, in Input, dataModels []place.DataModel) (page Page, err error) {
	cursors, err := decodeCursors(in.Cursor)
	if err != nil {
		return page, err
	}
	for _, dataModel := range dataModels {
		reader := &Reader{Link: s.Mirror.Link, Studio: call.Studio, DataModel: dataModel, cursor: cursors[dataModel]}
		if err := page.fill(ctx, reader, in); err != nil {
			return page, err
		}
		if cursors[dataModel] = reader.cursor; reader.Missed {
			page.Note = "Studio keeps about 500 lines, so older ones may be missing."
		}
	}
	slices.SortStableFunc(page.Lines, func(a, b Line) int { return a.Time.Compare(b.Time) })
	s.Locate(call, page.Lines)
	encoded, err := json.Marshal(cursors)
	page.Cursor = base64.RawURLEncoding.EncodeToString(encoded)
	return page, err
}

func (p *Page) fill(ctx context.Context, reader *Reader, in Input) error {
	for more := true; more; {
		if encoded, _ := json.Marshal(p.Lines); len(encoded) > results.PageSize-2*pageBudget {
			p.More = true
			return nil
		}
		var lines []Line
		var err error
		if lines, more, err = reader.Next(ctx, pageBudget); err != nil {
			return err
		}
		p.Lines = Collapse(append(p.Lines, slices.DeleteFunc(lines, in.hides)...))
	}
	return nil
}

func (in Input) hides(line Line) bool {
	order := []Level{Output, Info, Warning, Error}
	return slices.Index(order, line.Level) < slices.Index(order, in.Level) ||
		!strings.Contains(strings.ToLower(line.Text), strings.ToLower(in.Filter))
}

func decodeCursors(text string) (map[place.DataModel]*cursor, error) {
	var cursors map[place.DataModel]*cursor
	encoded, err := base64.RawURLEncoding.DecodeString(strings.TrimSpace(text))
	if err != nil || (len(encoded) > 0 && json.Unmarshal(encoded, &cursors) != nil) {
		return nil, problem.Refuse("bad_arguments", "The cursor is not one that roblox_console gave.").WithFix("Copy it whole, or leave it out.")
	}
	return maps.Collect(maps.All(cursors)), nil
}
