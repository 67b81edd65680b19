package activity

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/statedir"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir statedir.Dir) *Log {
	t.Helper()
	log, err := Open(dir, &events.Bus{})
	must(t, err)
	t.Cleanup(func() { _ = log.Close() })
	return log
}

func find(t testing.TB, log *Log, query Query) (page Page, ids []string) {
	t.Helper()
	page, err := log.Find(t.Context(), query)
	must(t, err)
	for _, record := range page.Records {
		ids = append(ids, record.ID)
	}
	return page, ids
}

func TestSecretsStayOut(t *testing.T) {
	dir := statedir.Dir(t.TempDir())
	log := open(t, dir)
	const key = "S3CRET/key+0123456789"
	log.Conceal(" " + key + "\n")
	for _, arguments := range []string{
		`{"code":"print('` + key + `')"}`,
		strings.Repeat("x", textLimit-8) + key,
		`{"headers":{"x-api-key": "S3CRET"},"kept":"yes"}`,
		`{"body":"{\"accessToken\":\"S3CRET\",\"kept\":\"yes\"}"}`,
		strings.Repeat("x", textLimit-20) + `"Password":"S3CRET and on and on"`,
	} {
		must(t, log.Append(Record{ID: "a", Arguments: arguments, Cause: "It said " + key, Outcome: problem.Failed}))
	}
	written, err := os.ReadFile(dir.Path(currentFile))
	must(t, err)
	if bytes.Contains(written, []byte("S3CRET")) || bytes.Count(written, []byte("yes")) != 2 {
		t.Errorf("the log holds %s", bytes.ReplaceAll(written, []byte("xxxx"), nil))
	}
}

func TestACallThatACrashCutShortEndsAsIndeterminate(t *testing.T) {
	dir := statedir.Dir(t.TempDir())
	log := open(t, dir)
	for _, record := range []Record{{ID: "done"}, {ID: "lost"}, {ID: "done", Outcome: problem.Applied}, {ID: "torn"}} {
		must(t, log.Append(record))
	}
	if _, ids := find(t, log, Query{}); !slices.Equal(ids, []string{"torn", "lost", "done"}) {
		t.Errorf("while they run: %q", ids)
	}
	_, err := log.file.WriteString(`{"format":2,"id":"newer"}` + "\n" + `{"format":1,"id":"torn","outcome":"appl`)
	must(t, err)
	for range 2 {
		if _, ids := find(t, open(t, dir), Query{Outcome: problem.Indeterminate}); !slices.Equal(ids, []string{"torn", "lost"}) {
			t.Errorf("after a restart: %q", ids)
		}
	}
}

func TestTheLogIsBounded(t *testing.T) {
	dir := statedir.Dir(t.TempDir())
	log := open(t, dir)
	must(t, log.Append(Record{ID: "long"}))
	for i := range olderKept + 5 {
		log.size = fileLimit
		must(t, log.Append(Record{ID: strconv.Itoa(i), Outcome: problem.Applied, Arguments: strings.Repeat("é", 1<<20)}))
	}
	page, ids := find(t, open(t, dir), Query{})
	if len(ids) != olderKept+2 || ids[0] != "long" || ids[len(ids)-1] != "4" || len(page.Records[1].Arguments) > textLimit+len("…") {
		t.Errorf("kept %q", ids)
	}
}

func TestLinesComeBackInReverseWhateverTheirLength(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		var lines []string
		for i := range random.IntN(20) {
			lines = append(lines, strconv.Itoa(i)+strings.Repeat("x", []int{0, 100, blockSize - 3, 3 * blockSize}[random.IntN(4)]+random.IntN(3)))
		}
		text := strings.Join(lines, "\n") + strings.Repeat("\n", random.IntN(2))
		var got []string
		for line := range linesBackward(io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))) {
			got = append(got, string(line))
		}
		if slices.Reverse(got); !slices.Equal(got, lines) {
			t.Fatalf("%d lines came back as %d others", len(lines), len(got))
		}
	}
}

func fill(t testing.TB, log *Log, count int) (newestFirst []Record) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for i := range count {
		record := Record{
			ID: strconv.Itoa(i), Client: pick("cursor", "Cursor <2>", `cl"aude`), Tool: pick("roblox_search", "multi_edit"),
			Effect: catalog.Effect(pick("read", "write")), Place: &place.Studio{Name: pick("Ökoland", "Obby"), PlaceID: "12"},
			Arguments: pick(`{"effect":"read","outcome":"failed","id":"5"}`, `{"code":"a < b & C:\\x"}`) + strings.Repeat(" ", 300),
		}
		if record.Effect != catalog.Read {
			must(t, log.Append(record))
		}
		record.Outcome = problem.Outcome(pick("applied", "refused", "failed"))
		must(t, log.Append(record))
		newestFirst = append(newestFirst, record)
	}
	slices.Reverse(newestFirst)
	return newestFirst
}

func TestPagesHoldEveryMatchOnce(t *testing.T) {
	log := open(t, statedir.Dir(t.TempDir()))
	all := fill(t, log, 12_000)
	if len(log.olderFiles()) == 0 {
		t.Fatal("the records fit in one file")
	}
	for _, test := range []struct {
		query Query
		wants func(Record) bool
	}{
		{Query{}, func(Record) bool { return true }},
		{Query{Text: " öKO "}, func(r Record) bool { return r.Place.Name == "Ökoland" }},
		{Query{Text: `< B & c:\\`}, func(r Record) bool { return strings.Contains(r.Arguments, "code") }},
		{Query{Text: "studioName"}, func(Record) bool { return false }},
		{Query{Client: `cl"aude`, Outcome: problem.Failed}, func(r Record) bool { return r.Client == `cl"aude` && r.Outcome == problem.Failed }},
		{Query{Client: "Cursor <2>", ChangesOnly: true}, func(r Record) bool { return r.Client == "Cursor <2>" && r.Effect != catalog.Read }},
	} {
		var got, want []string
		for query, more := test.query, true; more; {
			query.Limit = 2500
			page, ids := find(t, log, query)
			got, more = append(got, ids...), page.Older != ""
			query.Before = page.Older
		}
		for _, record := range all {
			if test.wants(record) {
				want = append(want, record.ID)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%+v found %d records, want %d", test.query, len(got), len(want))
		}
	}
}

func BenchmarkFindIn100000(b *testing.B) {
	log := open(b, statedir.Dir(b.TempDir()))
	fill(b, log, 100_000)
	for _, query := range []Query{{}, {Before: "300"}, {Client: "nobody"}, {Text: "nowhere"}} {
		b.Run(fmt.Sprint(query), func(b *testing.B) {
			for b.Loop() {
				find(b, log, query)
			}
		})
	}
}
