package scripts

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/results"
)

const (
	mostContext = 20
	// longestLine is how much of a line a match shows. An ellipsis marks the cut.
	longestLine = 400
	matchFields = 40
)

// Match is a line on which the query starts.
type Match struct {
	Path   string   `json:"path"`
	Line   int      `json:"line"`
	Before []string `json:"before,omitempty"`
	Text   string   `json:"text"`
	After  []string `json:"after,omitempty"`
	// The first match of each script says where the script comes from.
	ownership.Provenance
}

// Grep counts the matching lines of many texts, and keeps one page of them.
type Grep struct {
	pattern *regexp.Regexp
	// lowered is the query when a plain scan can rule a text out, which is many times faster than the pattern.
	lowered         string
	context, offset int
	total, size     int
	matches         []Match
}

// NewGrep prepares a search.
func NewGrep(in SearchInput) (*Grep, error) {
	g := &Grep{context: min(max(in.Context, 0), mostContext), offset: max(in.Offset, 0), matches: []Match{}}
	pattern := strings.ReplaceAll(in.Query, "\r\n", "\n")
	if !in.Regex {
		if len(pattern) == utf8.RuneCountInString(pattern) {
			g.lowered = strings.ToLower(pattern)
		}
		pattern = regexp.QuoteMeta(pattern)
	}
	flags := "(?mi)"
	if in.CaseSensitive {
		flags = "(?m)"
	}
	var err error
	if g.pattern, err = regexp.Compile(flags + pattern); err != nil {
		return nil, problem.Refuse("bad_pattern", "The query is not a regular expression: %v.", err).WithFix("Use RE2 syntax, or leave regex out to search for the text as it is.")
	}
	return g, nil
}

// Search adds one text. describe is called only if the page shows a match in it.
func (g *Grep) Search(path, source string, describe func() ownership.Provenance) {
	first := len(g.matches)
	g.scan(path, source)
	if first < len(g.matches) {
		g.matches[first].Provenance = describe()
		g.size += g.matches[first].Size()
	}
}

func (g *Grep) scan(path, source string) {
	source = strings.ReplaceAll(source, "\r\n", "\n")
	if g.lowered != "" && !strings.Contains(strings.ToLower(source), g.lowered) {
		return
	}
	var lines []string
	line, counted, lastLine := 0, 0, -1
	for _, found := range g.pattern.FindAllStringIndex(source, -1) {
		if lines == nil {
			lines = slices.Collect(strings.Lines(source))
		}
		line, counted = line+strings.Count(source[counted:found[0]], "\n"), found[0]
		if line == lastLine || line >= len(lines) {
			continue
		}
		lastLine = line
		if g.total++; g.total > g.offset && g.size < results.PageSize {
			g.keep(path, lines, line, found[0]-strings.LastIndexByte(source[:found[0]], '\n')-1)
		}
	}
}

func (g *Grep) keep(path string, lines []string, line, column int) {
	match := Match{Path: path, Line: line + 1, Text: clip(lines[line], column)}
	g.size += len(path) + len(match.Text) + matchFields
	for i := max(line-g.context, 0); i <= min(line+g.context, len(lines)-1); i++ {
		if text := clip(lines[i], 0); i < line {
			match.Before, g.size = append(match.Before, text), g.size+len(text)+len(`"",`)
		} else if i > line {
			match.After, g.size = append(match.After, text), g.size+len(text)+len(`"",`)
		}
	}
	g.matches = append(g.matches, match)
}

// clip keeps the part of a long line that is around a column.
func clip(line string, column int) string {
	if line = withoutEnding(line); len(line) <= longestLine {
		return line
	}
	start := max(column-longestLine/4, 0)
	end := min(start+longestLine, len(line))
	text := strings.ToValidUTF8(line[start:end], "")
	if start > 0 {
		text = "…" + text
	}
	if end < len(line) {
		text += "…"
	}
	return text
}

// Page is the result so far.
func (g *Grep) Page() SearchOutput {
	out := SearchOutput{Total: g.total, Matches: g.matches}
	if next := g.offset + len(g.matches); next < g.total {
		out.NextOffset = next
	}
	return out
}
