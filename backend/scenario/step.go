package scenario

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"studio-sidecar/backend/place"
)

// Kind is what a step does.
type Kind string

// The kinds.
const (
	Play             Kind = "play"
	Wait             Kind = "wait"
	WaitUntil        Kind = "waitUntil"
	WaitForCharacter Kind = "waitForCharacter"
	Luau             Kind = "luau"
	Tool             Kind = "tool"
	Capture          Kind = "capture"
	Console          Kind = "console"
	Navigate         Kind = "navigate"
	Keyboard         Kind = "keyboard"
	Mouse            Kind = "mouse"
	Assert           Kind = "assert"
)

const longestWait = 300_000

// Step has the fields of every kind; fieldsOf says which belong to which.
type Step struct {
	Kind              Kind   `json:"kind"`
	Name              string `json:"name,omitempty"`
	Description       string `json:"description,omitempty"`
	ContinueOnFailure bool   `json:"continueOnFailure,omitempty"`

	Action        string                     `json:"action,omitempty"`
	Mode          string                     `json:"mode,omitempty"`
	Milliseconds  *int                       `json:"milliseconds,omitempty"`
	TimeoutMs     int                        `json:"timeoutMs,omitempty"`
	Code          string                     `json:"code,omitempty"`
	DataModelType place.DataModel            `json:"dataModelType,omitempty"`
	Tool          string                     `json:"tool,omitempty"`
	Arguments     map[string]json.RawMessage `json:"arguments,omitempty"`
	Target        string                     `json:"target,omitempty"`
	Key           string                     `json:"key,omitempty"`
	Actions       []json.RawMessage          `json:"actions,omitempty"`
	Value         json.RawMessage            `json:"value,omitempty"`
	From          string                     `json:"from,omitempty"`
	Expect        *Expectation               `json:"expect,omitempty"`
	SaveAs        string                     `json:"saveAs,omitempty"`
}

// fields names what a kind needs, with "a|b" for exactly one of two, and what else it takes.
type fields struct{ needs, takes string }

func fieldsOf() map[Kind]fields {
	return map[Kind]fields{
		Play:             {"action", "mode"},
		Wait:             {"milliseconds", ""},
		WaitUntil:        {"code", "dataModelType expect saveAs timeoutMs"},
		WaitForCharacter: {"", "timeoutMs"},
		Luau:             {"code", "dataModelType expect saveAs"},
		Tool:             {"tool", "arguments expect saveAs"},
		Capture:          {"", "arguments"},
		Console:          {"", "dataModelType expect saveAs"},
		Navigate:         {"target", "arguments"},
		Keyboard:         {"key|actions", ""},
		Mouse:            {"target|actions", ""},
		Assert:           {"value|from expect", ""},
	}
}

// checkFields refuses a field that the kind would ignore: an ignored expect would be a false pass.
func (s Step) checkFields() error {
	wanted, known := fieldsOf()[s.Kind]
	if !known {
		return fmt.Errorf("the kind %q is not one of %v", s.Kind, slices.Sorted(maps.Keys(fieldsOf())))
	}
	var given map[string]json.RawMessage
	if err := json.Unmarshal([]byte(Text(s)), &given); err != nil {
		return err
	}
	for needed := range strings.FieldsSeq(wanted.needs) {
		choices := strings.Split(needed, "|")
		if len(slices.DeleteFunc(slices.Clone(choices), func(name string) bool { return given[name] == nil })) != 1 {
			return fmt.Errorf("a %s step needs %s", s.Kind, strings.Join(choices, " or else "))
		}
	}
	allowed := strings.Fields("kind name description continueOnFailure " + wanted.takes + " " + strings.ReplaceAll(wanted.needs, "|", " "))
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(allowed, name) {
			return fmt.Errorf("a %s step takes no %s", s.Kind, name)
		}
	}
	return nil
}

func (s Step) check(saved map[string]bool) error {
	if err := s.checkFields(); err != nil {
		return err
	}
	switch {
	case s.Kind == Play && s.Action != "start" && s.Action != "stop":
		return errors.New("action must be start or stop")
	case !slices.Contains([]string{"", "play", "run"}, s.Mode):
		return errors.New("mode must be play or run")
	case !slices.Contains([]place.DataModel{"", place.Edit, place.Server, place.Client}, s.DataModelType):
		return errors.New("dataModelType must be Edit, Server or Client")
	case s.Kind == Wait && (*s.Milliseconds < 0 || *s.Milliseconds > longestWait), s.TimeoutMs < 0 || s.TimeoutMs > longestWait:
		return fmt.Errorf("a wait must be from 0 to %d milliseconds", longestWait)
	case s.Tool == "roblox_call_tool" || s.Tool == "roblox_batch":
		// A playtest that was started out of the run's sight would never be stopped.
		return errors.New("give each tool a step of its own, under its own name")
	case s.Tool == "start_stop_play" && (len(s.Arguments) != 1 || !slices.Contains([]string{"true", "false"}, string(s.Arguments["is_start"]))):
		return errors.New("start_stop_play takes only is_start, true or false: a scenario plays its own place")
	case s.From != "" && !saved[s.From]:
		return fmt.Errorf("no earlier step has the saveAs %q", s.From)
	case s.Expect != nil:
		return s.Expect.check()
	default:
		return nil
	}
}

// Title says in a few words what the step does.
func (s Step) Title() string {
	firstLine, _, _ := strings.Cut(strings.TrimSpace(s.Code), "\n")
	detail := cmp.Or(s.Action, s.Tool, s.Target, s.Key, s.From, fmt.Sprintf("%.60s", strings.TrimSpace(firstLine)))
	if s.Milliseconds != nil {
		detail = fmt.Sprintf("%d ms", *s.Milliseconds)
	}
	return strings.TrimSpace(string(s.Kind) + " " + cmp.Or(s.Name, detail))
}
