package builtin

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/problem"
)

// editedScript is the script that multi_edit was previewed on. Source is empty for one that it would create.
type editedScript struct{ path, source string }

type textEdit struct {
	Old        string `json:"old_string"`
	New        string `json:"new_string"`
	ReplaceAll bool   `json:"replace_all"`
}

func (i *invocation) previewEdit(ctx context.Context) error {
	path := i.arguments.text("file_path")
	// Rojo would overwrite the edit at its next sync.
	if owner := i.Projects.Owners(i.call.Caller, i.call.Studio).Instance(namesIn(path)); owner.Class != ownership.Studio {
		return owner.Refusal(path)
	}
	current, err := i.Mirror.Current(ctx, i.call)
	if err != nil {
		return err
	}
	script, exists, err := scriptAt(current.State, path)
	if err != nil {
		return err
	}
	i.edited, i.preview.Summary = &editedScript{path: path, source: script.Source}, "Create the script "+path
	var before []byte
	if exists {
		i.preview.Summary = "Edit the script " + path
	}
	if script.Source != "" {
		if before, err = i.Mirror.Read(script.Source); err != nil {
			return err
		}
	}
	var edits []textEdit
	_ = json.Unmarshal(i.arguments["edits"], &edits)
	if after, applies := applyEdits(string(before), edits); applies && (script.Source != "" || !exists) {
		i.preview.Diffs = []catalog.Diff{{Path: path, Before: string(before), After: after}}
		return nil
	}
	// Studio has the last word, since it may see text that we cannot.
	i.preview.Warning = "These edits could not be tried on the script, so each is shown by itself."
	for _, edit := range edits {
		i.preview.Diffs = append(i.preview.Diffs, catalog.Diff{Path: path, Before: edit.Old, After: edit.New})
	}
	return nil
}

// namesIn reads a path as Studio's tools do.
func namesIn(path string) []string { return strings.Split(strings.TrimPrefix(path, "game."), ".") }

// scriptAt refuses twins, of which Studio would take the first unasked.
func scriptAt(state *mirror.State, path string) (script mirror.Script, exists bool, err error) {
	names := namesIn(path)
	matches := slices.DeleteFunc(slices.Clone(state.Scripts()), func(script mirror.Script) bool {
		return !slices.EqualFunc(script.Route.Segments(), names, func(segment mirror.Segment, name string) bool { return segment.Name == name })
	})
	switch len(matches) {
	case 0:
		return script, false, nil
	case 1:
		return matches[0], true, nil
	default:
		return script, false, problem.Refuse("ambiguous_path", "%d scripts have the path %s, and multi_edit cannot tell them apart.", len(matches), path).
			WithFix("Use roblox_edit_scripts, which can.")
	}
}

// applyEdits does what multi_edit is reported to: the first match wins, and empty old text adds to the start.
func applyEdits(text string, edits []textEdit) (_ string, applies bool) {
	for _, edit := range edits {
		switch {
		case edit.Old == "":
			text = edit.New + text
		case edit.ReplaceAll:
			text = strings.ReplaceAll(text, edit.Old, edit.New)
		case strings.Contains(text, edit.Old):
			text = strings.Replace(text, edit.Old, edit.New, 1)
		default:
			return "", false
		}
	}
	return text, true
}

func (e *editedScript) unchangedIn(state *mirror.State) error {
	script, _, err := scriptAt(state, e.path)
	if err == nil && script.Source != e.source {
		return changed(e.path)
	}
	return err
}
