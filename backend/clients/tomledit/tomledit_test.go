package tomledit_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"studio-sidecar/backend/clients/textedit"
	"studio-sidecar/backend/clients/tomledit"
)

const command = `C:\Users\O'Neil "x"` + "\t\x7fé.exe"

// spellings are the ways to write servers.ours; the empty one leaves it out.
var spellings = []string{
	"",
	"[servers.ours]\ncommand = 'old'\nenv = { A = 'a' }",
	"[ \"servers\" . 'ours' ] # ours\ncommand = '''\nold'''\n\n[servers.ours.env]\nA = 'a'",
	"[servers.ours.env]\nA = 'a'\n[between]\n[servers.ours]\ncommand = 'old'",
	"[servers.ours.env]\nA = 'a'",
	"[servers]\nours.command = 'old'\nfirst.command = 'x' # note\nours.env.A = 'a'",
	"[servers]\nours = { command = 'old', env.A = 'a' } # ours",
	"[servers]\nours = {env={A='a'}}",
}

func generate(random *rand.Rand, ours string) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	pairs := func() (text string) {
		for i := range random.IntN(3) {
			value := pick("9007199254740993", `'C:\x'`, "\"\"\"\n[servers.ours]\n\"\"\"", "[\n 1, # note\n]", "{ ours = 1 }", "1979-05-27")
			text += fmt.Sprintf("%sk%d%s%s%s\n", pick("", "\t", "\n"), i, pick("=", "  = "), value, pick("", " # note"))
		}
		return text
	}
	blocks := []string{ours + "\n"}
	for i := range random.IntN(4) {
		header := fmt.Sprintf(pick("[servers.other%d]", `[projects."C:\\%d"]`, "[[list%d]]", `[servers."ours.%d"]`), i)
		blocks = append(blocks, pick("", "\n", "# note\n", "\n# note [servers.ours]\n")+header+"\n"+pairs())
	}
	random.Shuffle(len(blocks), func(i, j int) { blocks[i], blocks[j] = blocks[j], blocks[i] })
	text := strings.TrimSuffix("top = 1\n"+pairs()+strings.Join(blocks, ""), pick("", "\n"))
	return pick("", textedit.BOM) + strings.ReplaceAll(text, "\n", pick("\n", "\r\n"))
}

// edit sets or, for nil, deletes a value, and checks the result against the same change to the decoded file.
func edit(t *testing.T, text string, value any, path ...string) string {
	t.Helper()
	want, err := tomledit.Decode(text)
	if err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	table := want
	for _, key := range path[:len(path)-1] {
		if table[key] == nil {
			table[key] = textedit.Table{}
		}
		table, _ = table[key].(textedit.Table)
	}
	var edited string
	if value == nil {
		delete(table, path[len(path)-1])
		edited, err = tomledit.Delete(text, path)
	} else {
		table[path[len(path)-1]] = value
		edited, err = tomledit.Set(text, path, value)
	}
	if err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	got, err := tomledit.Decode(edited)
	if err == nil && got["servers"] == nil {
		got["servers"] = textedit.Table{}
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("changing %v in %q gave %q (%v)", path, text, edited, err)
	}
	if strings.Count(edited, "# note") != strings.Count(text, "# note") {
		t.Fatalf("changing %v in %q lost a comment: %q", path, text, edited)
	}
	if returns := strings.Count(edited, "\r"); returns != 0 && returns != strings.Count(edited, "\n") {
		t.Fatalf("mixed line ends in %q", edited)
	}
	return edited
}

func TestAddingThenDeletingGivesBackEveryByte(t *testing.T) {
	entry := textedit.Table{"command": command, "args": []any{"mcp"}, "env": textedit.Table{"A B": "c"}, "wait": 2.0}
	texts := []string{"", "\n", "# only", "servers = {}", "servers = { a.b = 1 }", "servers.a.b = 1\n", "servers = {\n a.b = 1, # note\n}"}
	for seed := range uint64(1000) {
		texts = append(texts, generate(rand.New(rand.NewPCG(seed, 5)), ""))
	}
	for _, text := range texts {
		added := edit(t, text, entry, "servers", "ours")
		if removed := edit(t, added, nil, "servers", "ours"); removed != text {
			t.Fatalf("%q came back as %q", text, removed)
		}
	}
}

func TestEverySpellingOfAnEntryCanBeChangedAndDeleted(t *testing.T) {
	for seed := range uint64(1000) {
		text := generate(rand.New(rand.NewPCG(seed, 6)), spellings[seed%uint64(len(spellings))])
		edit(t, text, nil, "servers", "ours")
		edit(t, text, textedit.Table{"command": command}, "servers", "ours")
		text = edit(t, text, command, "servers", "ours", "command")
		text = edit(t, text, []any{"mcp"}, "servers", "ours", "args")
		text = edit(t, text, "b", "servers", "ours", "env", "B")
		edit(t, text, nil, "servers", "ours", "env", "A")
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"a = 1\nb = \"C:\\Users\"":       `line 2: unicode escape sequence is too short (between double quotes, write \\ in paths)`,
		"[a]\n\n[a]":                     "line 3: ",
		"a = {}\n[a.b]":                  "line 2: ",
		"\nservers = 3":                  "line 2: servers must be a table",
		"\n\n[[servers]]\nname = 'ours'": "line 3: servers must be a table",
	} {
		if _, err := tomledit.Set(text, []string{"servers", "ours"}, textedit.Table{}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
