package skills_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"studio-sidecar/backend/skills"
	"studio-sidecar/backend/statedir"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestASkillReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "---\nname: x\ndescription: Café rules.\n---\n\nOne\nTwo\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	state := statedir.Dir(t.TempDir())
	files := map[string]string{
		"clean.md": clean, "bom.md": "\uFEFF" + clean, "crlf.MD": strings.ReplaceAll(clean, "\n", "\r\n"), "wide.md": wide,
		"folder/SKILL.md": clean, "Two Words.md": clean,
		"quoted.md": strings.Replace(clean, "Café rules.", `"Café rules."`, 1),
		"folded.md": strings.Replace(clean, "Café rules.", ">-\n  Café\n  rules.\nother: y", 1),
	}
	for file, text := range files {
		write(t, state.Path("skills", file), text)
	}
	all := skills.Load(state, "")
	for _, name := range []string{"clean", "bom", "crlf", "wide", "folder", "Two Words", "two-words", "quoted", "folded"} {
		if skill, err := skills.Find(all, name); err != nil || skill.Description != "Café rules." || skill.Text != "One\nTwo" {
			t.Errorf("%s: %+v, %v", name, skill, err)
		}
	}
}

func TestTheNearestSkillWinsAndFaultsAreNamed(t *testing.T) {
	state, project := statedir.Dir(t.TempDir()), t.TempDir()
	write(t, state.Path("skills", "debug.md"), "# Mine")
	write(t, state.Path("skills", "remotes.md"), "# Mine")
	write(t, state.Path("skills", "latin.md"), "Caf\xe9")
	write(t, state.Path("skills", "huge.md"), strings.Repeat("x", 100_000))
	write(t, state.Path("private.md"), "not a skill")
	write(t, filepath.Join(project, ".sidecar", "skills", "debug.md"), "# Ours")
	// Where links cannot be made, there is none to follow either.
	_ = os.Symlink(state.Path("private.md"), filepath.Join(project, ".sidecar", "skills", "link.md"))
	all := skills.Load(state, project)
	for name, want := range map[string]string{
		"debug": "project Ours", "remotes": "user Mine", "edit-safely": "sidecar Change scripts",
		"latin": "not saved as UTF-8", "huge": "longer than 30000", "link": "no skill named",
	} {
		skill, err := skills.Find(all, name)
		got := skill.Source + " " + skill.Description
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
