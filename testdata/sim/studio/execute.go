package studio

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"studiosim/switches"
	"studiosim/wire"
)

const assistantPackage = "sabuiltin_Assistant.rbxm.Assistant.Packages._Index.AssistantUI.AssistantUI"

// executeLuau returns nil when the call never replies.
func (w *window) executeLuau(dataModel, code string) *wire.Result {
	s := w.studio
	if w.isLoading() {
		return new(wire.Failure("Target is not reachable (ExecuteLuau.loadCode, DMN_ID_EDIT)"))
	}
	outcome := <-s.engine.Start("execute", w.key, dataModel, code)
	switch outcome.Status {
	case "unparsable":
		if s.switches.Is("unparsable", "hang") {
			s.faults.freeze()
			return nil
		}
		return new(wire.Failure("Failed to parse command code"))
	case "thrown":
		outcome.Text = prefixError(s.switches.Get("error-prefix"), outcome.Text)
	}
	text := cut(s.switches, outcome.Text)
	switch mode := s.switches.Get("non-utf8"); {
	case mode == "error" && !utf8.ValidString(text):
		return new(wire.Failure("Can't convert to JSON"))
	case mode == "mangle":
		text, _, _ = strings.Cut(strings.ReplaceAll(strings.ToValidUTF8(text, "?"), "\r", ""), "\x00")
	}
	result := wire.Text(text)
	result.IsError = outcome.Status != "ok"
	return &result
}

func prefixError(variant, message string) string {
	if variant == "bare" {
		variant = "86"
		message = regexp.MustCompile(`^AssistantCommand:\d+: `).ReplaceAllString(message, "")
	}
	return fmt.Sprintf("%[1]s.Tools.ExecuteLuauTool:%[2]s: %[1]s.Util.CommandExecution:54: %[3]s", assistantPackage, variant, message)
}

// cut shortens a long reply as Studio does, never inside a character.
func cut(set *switches.Set, text string) string {
	limit := set.Number("reply-limit")
	end := limit
	if set.Is("reply-unit", "characters") {
		end = 0
		for range limit {
			_, size := utf8.DecodeRuneInString(text[end:])
			end += size
		}
	}
	if end >= len(text) {
		return text
	}
	for back := 1; back < utf8.UTFMax && end > 0 && !utf8.RuneStart(text[end]); back++ {
		end--
	}
	return text[:end] + "... (truncated)"
}
