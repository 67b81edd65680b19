package edit

import (
	"encoding/json"
	"testing"

	"studio-sidecar/backend/problem"
)

func TestApply(t *testing.T) {
	for _, c := range []struct{ source, edits, want string }{
		{"a\nb\nc\n", `[{"startLine":1,"new":"x\ny"},{"startLine":3},{"afterLine":2,"new":"z\n"}]`, "x\ny\nb\nz\n"},
		{"a\r\nb", `[{"afterLine":2,"new":"c\nd"},{"old":"a\nb","new":"A\nB"}]`, "A\r\nB\r\nc\r\nd"},
		{"a\r\nb\r\nc\nd\n", `[{"old":"a\nb","new":"x\ny"}]`, "x\r\ny\r\nc\nd\n"},
		{"", `[{"afterLine":0,"new":"a"}]`, "a\n"},
		{"a\nb", `[{"startLine":1,"endLine":2}]`, ""},
		{"a.%1 a.%1", `[{"old":"a.%1","new":"$0","all":true}]`, "$0 $0"},
		{"aaa", `[{"old":"aa","new":""}]`, "not_unique"},
		{"\ta", `[{"old":"  a","new":""}]`, "no_match"},
		{"a", `[{"old":"a"}]`, "bad_edit"},
		{"a\nb\n", `[{"startLine":1,"endLine":2},{"startLine":2}]`, "bad_edit"},
		{"a\n", `[{"startLine":2}]`, "bad_range"},
		{"a\n", `[{"afterLine":2,"new":""}]`, "bad_range"},
	} {
		var edits []Edit
		if err := json.Unmarshal([]byte(c.edits), &edits); err != nil {
			t.Fatal(err)
		}
		got, err := Apply(c.source, edits)
		if err != nil {
			got = problem.From(err).Code
		}
		if got != c.want {
			t.Errorf("%s on %q: got %q, want %q", c.edits, c.source, got, c.want)
		}
	}
}
