package jsonc_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"studio-sidecar/backend/clients/jsonc"
	"studio-sidecar/backend/clients/textedit"
)

var (
	path  = []string{"servers", "ours"}
	entry = textedit.Table{"command": `C:\Users\O'Neil "x"\é.exe`, "args": []any{"mcp"}}
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestSetFollowsTheLayoutOfTheFile(t *testing.T) {
	for _, test := range []struct{ name, before, after string }{
		{"empty", "", "{\n  \"servers\": {\n    \"ours\": 1\n  }\n}\n"},
		{"only a comment", "// hi", "// hi\n{\n  \"servers\": {\n    \"ours\": 1\n  }\n}\n"},
		{"tabs and CRLF", "{\r\n\t\"servers\": {}\r\n}", "{\r\n\t\"servers\": {\r\n\t\t\"ours\": 1\r\n\t}\r\n}"},
		{"null", "{\n    \"servers\": null\n}", "{\n    \"servers\": {\n        \"ours\": 1\n    }\n}"},
		{"one line", `{"servers":{"a":2}}`, `{"servers":{"a":2,"ours": 1}}`},
		{"comment stays on its line", "{\"servers\":{\n \"a\":2 // a\n}}", "{\"servers\":{\n \"a\":2, // a\n \"ours\": 1\n}}"},
		{"trailing comma", "{\"servers\":{\n \"a\":2,\n}}", "{\"servers\":{\n \"a\":2,\n \"ours\": 1,\n}}"},
		{"last twin counts", `{"servers":{},"servers":{"ours":2}}`, `{"servers":{},"servers":{"ours":1}}`},
	} {
		if got := must(jsonc.Set(test.before, path, 1))(t); got != test.after {
			t.Errorf("%s: got %q, want %q", test.name, got, test.after)
		}
	}
}

func TestErrorsNameTheLineAndQuoteNoValue(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}":       "line 3: invalid character '\"' after object value (expecting ',' or '}')",
		"{\n\"a\": \"SECRET\\Users\"}": `line 2: a string has a line break or a single backslash in it (write \\ in paths)`,
		"{\n\"a\": SECRET}":            "line 2: a name or value is not in straight double quotes",
		"{\n\"a\": {\n\n":              "line 2: the file ends before a bracket, string or comment is closed",
		"\n[]":                         "line 2: the file must hold an object in { }",
		"{\n\"servers\": []}":          `line 2: "servers" must be an object in { }`,
	} {
		if _, err := jsonc.Set(text, path, 1); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

// writer makes files with comments, commas and white space wherever the grammar allows them.
type writer struct {
	*rand.Rand
	newline  string
	loose    bool
	comments int
}

func (w *writer) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *writer) gap() string {
	gap := w.pick("", "", " ", w.newline+"  ", w.newline+"\t", "  "+w.newline+w.newline)
	if w.loose && w.IntN(4) == 0 {
		w.comments++
		gap += fmt.Sprintf(w.pick("/* note%d, } */", `// note%d "ours": {, `+w.newline), w.comments) + w.gap()
	}
	return gap
}

func (w *writer) object(depth int, members ...string) string {
	for i := range w.IntN(3) {
		members = append(members, fmt.Sprintf(`"k%d"%s:%s%s`, i, w.gap(), w.gap(), w.value(depth)))
	}
	w.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	for i := range members {
		members[i] = w.gap() + members[i] + w.gap()
	}
	text := "{" + strings.Join(members, ",")
	if w.loose && len(members) > 0 {
		text += w.pick("", ",")
	}
	return text + w.gap() + "}"
}

func (w *writer) value(depth int) string {
	if depth < 2 && w.IntN(3) == 0 {
		return w.object(depth + 1)
	}
	return w.pick("9007199254740993", "1.50E+400", "null", `"http:\/\/x // y"`, `"\u00e9 雪"`, `[1, {"ours": true}]`)
}

func forEachFile(t *testing.T, servers []string, check func(t *testing.T, text string, w *writer)) {
	t.Helper()
	for seed := range uint64(2000) {
		w := &writer{Rand: rand.New(rand.NewPCG(seed, 5)), loose: seed%3 != 0}
		w.newline = w.pick("\n", "\r\n")
		section := `"servers":` + w.gap() + w.object(0, append([]string{`"other": 1`}, servers...)...)
		text := w.pick("", textedit.BOM) + w.gap() + w.object(0, section) + w.gap() + w.newline
		defer func() {
			if t.Failed() && text != "" {
				t.Logf("seed %d: %q", seed, text)
			}
		}()
		if check(t, text, w); t.Failed() {
			return
		}
		text = ""
	}
}

func TestAddingPreservesEverythingElse(t *testing.T) {
	forEachFile(t, nil, func(t *testing.T, text string, w *writer) {
		added := must(jsonc.Set(text, path, entry))(t)
		want := must(jsonc.Decode(text))(t)
		servers, _ := want["servers"].(textedit.Table)
		servers["ours"] = entry
		if !reflect.DeepEqual(must(jsonc.Decode(added))(t), want) {
			t.Errorf("wrong values in %q", added)
		}
		if comments, commas := jsonc.Extensions(added); !w.loose && (comments || commas) {
			t.Errorf("no longer standard JSON: %q", added)
		}
		if strings.Count(added, "\n") != strings.Count(added, w.newline) || w.newline == "\n" && strings.Contains(added, "\r") {
			t.Errorf("mixed line ends in %q", added)
		}
		if removed := must(jsonc.Delete(added, path))(t); removed != text {
			t.Errorf("adding and removing gave %q", removed)
		}
	})
}

func TestDeletingKeepsOtherValuesAndEveryComment(t *testing.T) {
	forEachFile(t, []string{`"ours": {"a": 1}`, `"\u006furs": 2`}, func(t *testing.T, text string, w *writer) {
		removed := must(jsonc.Delete(text, path))(t)
		want := must(jsonc.Decode(text))(t)
		servers, _ := want["servers"].(textedit.Table)
		delete(servers, "ours")
		if !reflect.DeepEqual(must(jsonc.Decode(removed))(t), want) || strings.Count(removed, "note") != w.comments {
			t.Errorf("lost something in %q", removed)
		}
		if _, commas := jsonc.Extensions(removed); !w.loose && commas {
			t.Errorf("left a trailing comma in %q", removed)
		}
	})
}
