package activity

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
)

const (
	usualPage   = 200
	longestPage = 10_000
)

// Query chooses records. All of its parts are optional.
type Query struct {
	// Text is looked for, in any case, in the client, tool, place, summary, arguments and cause.
	Text    string          `json:"text,omitempty"`
	Client  string          `json:"client,omitempty"`
	Outcome problem.Outcome `json:"outcome,omitempty" enum:"applied,failed,refused,indeterminate"`
	// ChangesOnly leaves out reads.
	ChangesOnly bool `json:"changesOnly,omitempty"`
	// Before is the Older of the page before.
	Before string `json:"before,omitempty"`
	Limit  int    `json:"limit,omitempty"`
}

// Page has one record for each call: those that still run, then the others, last finished first.
type Page struct {
	Records []Record `json:"records"`
	// Older leads to the next page, when there is one.
	Older string `json:"older,omitempty"`
}

// Operations implements catalog.Service.
func (l *Log) Operations() []catalog.Operation {
	return []catalog.Operation{catalog.Define(
		catalog.About{Name: "activity_list", Title: "List the activity", Effect: catalog.Read},
		func(ctx context.Context, _ *catalog.Call, query Query) (Page, error) { return l.Find(ctx, query) },
	)}
}

// Find returns a page of the records that match.
func (l *Log) Find(ctx context.Context, query Query) (Page, error) {
	query.Text = strings.ToLower(strings.TrimSpace(query.Text))
	limit := min(cmp.Or(max(query.Limit, 0), usualPage), longestPage)
	running, lines := l.snapshot()
	page := Page{Records: []Record{}}
	for _, intent := range slices.Backward(running) {
		if query.Before == "" && query.matches(intent) {
			page.Records = append(page.Records, intent)
		}
	}
	limit += len(page.Records)
	mayMatch, skipping := query.sieve(), query.Before != ""
	for line := range lines {
		if skipping {
			skipping = idOf(line) != query.Before
			continue
		}
		if !mayMatch(line) {
			continue
		}
		if record, ok := parse(line); ok && query.matches(record) {
			if len(page.Records) == limit {
				page.Older = page.Records[limit-1].ID
				break
			}
			page.Records = append(page.Records, record)
		}
		if ctx.Err() != nil {
			break
		}
	}
	return page, ctx.Err()
}

// snapshot returns the running calls and, newest first, the lines that had been written by then.
// The lines must be ranged over, which closes the file.
func (l *Log) snapshot() ([]Record, iter.Seq[[]byte]) {
	l.mu.Lock()
	defer l.mu.Unlock()
	current, size := openWithSize(l.dir.Path(currentFile))
	older := l.olderFiles()
	return slices.Clone(l.running), func(yield func([]byte) bool) {
		for more := yieldLines(current, size, yield); more && len(older) > 0; older = older[1:] {
			file, size := openWithSize(older[0])
			more = yieldLines(file, size, yield)
		}
	}
}

// openWithSize treats a file that has just been pruned as empty.
func openWithSize(path string) (*os.File, int64) {
	file, _ := os.Open(path)
	info, err := file.Stat()
	if err != nil {
		return file, 0
	}
	return file, info.Size()
}

func yieldLines(file *os.File, size int64, yield func([]byte) bool) (more bool) {
	defer file.Close()
	for line := range linesBackward(io.NewSectionReader(file, 0, size)) {
		if !yield(line) {
			return false
		}
	}
	return true
}

// sieve rules out most lines without decoding them, which is what takes the time.
func (q Query) sieve() func(line []byte) bool {
	quoted := func(text string) []byte { return bytes.TrimSpace(encode(text)) }
	outcome := []byte(`"outcome":"` + q.Outcome)
	client := append([]byte(`"client":`), quoted(q.Client)...)
	text := quoted(q.Text)
	return func(line []byte) bool {
		return bytes.Contains(line, outcome) &&
			(q.Client == "" || bytes.Contains(line, client)) &&
			!(q.ChangesOnly && bytes.Contains(line, []byte(`"effect":"read"`))) &&
			(q.Text == "" || bytes.Contains(bytes.ToLower(line), text[1:len(text)-1]))
	}
}

func (q Query) matches(record Record) bool {
	texts := []string{record.Client, record.Tool, record.Summary, record.Arguments, record.Cause}
	if studio := record.Place; studio != nil {
		texts = append(texts, studio.Name, string(studio.PlaceID), studio.File)
	}
	return (q.Outcome == "" || record.Outcome == q.Outcome) &&
		(q.Client == "" || record.Client == q.Client) &&
		!(q.ChangesOnly && record.Effect == catalog.Read) &&
		slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), q.Text) })
}
