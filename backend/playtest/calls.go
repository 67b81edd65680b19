package playtest

import (
	"cmp"
	"encoding/json"
	"maps"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/rawluau"
	"studio-sidecar/backend/scenario"
)

type arguments = map[string]any

// normalised turns a tool step that starts or stops a playtest into a play step, so that the run knows of it.
func normalised(step scenario.Step) scenario.Step {
	if step.Kind != scenario.Tool || step.Tool != startStopPlay {
		return step
	}
	step.Kind, step.Tool, step.Action = scenario.Play, "", "stop"
	if string(step.Arguments["is_start"]) == "true" {
		step.Action = "start"
	}
	return step
}

// callFor is the tool call that a step stands for, so that the gate judges it as if it were made alone.
func callFor(step scenario.Step) (catalog.ToolCall, bool) {
	name, sent := step.Tool, arguments{}
	given := maps.Clone(step.Arguments)
	switch step.Kind {
	case scenario.Tool:
	case scenario.Play:
		name, sent, given = startStopPlay, arguments{"is_start": step.Action == "start"}, nil
	case scenario.Luau, scenario.WaitUntil:
		name, sent = "roblox_luau_safe", arguments{"code": step.Code, "dataModel": cmp.Or(step.DataModelType, place.Server)}
	case scenario.Console:
		name = "roblox_console"
	case scenario.Capture:
		name, sent, given = "roblox_capture", captureArguments(given), nil
	case scenario.Navigate:
		name, sent = "character_navigation", arguments{"datamodel_type": place.Client, "instance_path": step.Target}
	case scenario.Keyboard:
		name, sent = "user_keyboard_input", input(step.Actions, arguments{"action": "keyPress", "key_code": step.Key})
	case scenario.Mouse:
		name, sent = "user_mouse_input", input(step.Actions, arguments{"action": "mouseButtonClick", "mouse_button": "left", "instance_path": step.Target})
	default:
		return catalog.ToolCall{}, false
	}
	for key, value := range given {
		sent[key] = value
	}
	return catalog.ToolCall{Name: name, Arguments: json.RawMessage(scenario.Text(sent))}, true
}

// captureArguments takes the names of Studio's own capture tool as well as ours.
func captureArguments(given map[string]json.RawMessage) arguments {
	ours, sent := map[string]string{"camera_position": "cameraPosition", "look_at_position": "lookAt"}, arguments{}
	for key, value := range given {
		sent[cmp.Or(ours[key], key)] = value
	}
	delete(sent, "capture_id")
	return sent
}

func input(actions []json.RawMessage, shorthand arguments) arguments {
	if actions == nil {
		return arguments{"datamodel_type": place.Client, "actions": []any{shorthand}}
	}
	return arguments{"datamodel_type": place.Client, "actions": actions}
}

// reading is what a tool's result means to a step.
type reading struct {
	value any
	// failure is the tool's own word on why it failed, and partial says that value is not whole.
	failure string
	partial bool
}

func read(tool string, result catalog.Result) reading {
	switch {
	case tool == "roblox_luau_safe":
		var out rawluau.Output
		_ = json.Unmarshal(result.Value, &out)
		if out.OK && len(out.ReturnTypes) == 0 && out.Complete {
			return reading{}
		}
		return reading{value: scenario.Value(out.Result), failure: out.Result, partial: len(out.Result) < out.Bytes}
	case strings.HasPrefix(tool, "roblox_"):
		return reading{value: scenario.Value(string(result.Value)), failure: string(result.Value)}
	default:
		var out struct{ Text string }
		_ = json.Unmarshal(result.Value, &out)
		return reading{value: scenario.Value(out.Text), failure: out.Text, partial: strings.HasSuffix(out.Text, "... (truncated)")}
	}
}
