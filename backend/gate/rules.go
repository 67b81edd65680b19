package gate

import (
	"maps"
	"slices"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/settings"
)

// Refusals reach agents, so they say whom to ask and never which command would lift them.
const askThePerson = "Ask the person to change this in Studio Sidecar if it is needed. Do not try another way."

// tightened returns the settings as the caller's project narrows them.
func tightened(values settings.Values, binding catalog.Binding) settings.Values {
	if binding.NotAutonomous && values.Profile == settings.Autonomous {
		values.Profile = settings.Develop
	}
	if len(binding.Ask) > 0 {
		values.Tools = maps.Collect(maps.All(values.Tools))
	}
	for _, tool := range binding.Ask {
		if values.Tools[tool] != settings.Deny {
			values.Tools[tool] = settings.Ask
		}
	}
	return values
}

// judge applies the permission table. It returns whether the person must be asked, or why the call is refused.
func judge(values settings.Values, caller catalog.Caller, request Request) (ask bool, refusal error) {
	rule, hasRule := values.Tools[request.Tool]
	switch {
	case caller.IsPerson(), request.Effect == catalog.Configure:
		return false, nil
	case request.Effect == catalog.Loosen:
		return true, nil
	case slices.Contains(caller.Disabled, request.Tool):
		return false, refuse("tool_disabled", "%s is disabled for this client.", request.Tool)
	case rule == settings.Deny:
		return false, refuse("tool_denied", "The person has turned %s off.", request.Tool)
	case request.Effect == catalog.Read:
		return rule == settings.Ask, nil
	case values.Paused:
		return false, errPaused()
	case caller.ReadOnly:
		return false, refuse("read_only", "This connection is read-only, and %s could change something.", request.Tool)
	case values.Profile == settings.Observe:
		return false, refuse("read_only", "The permission profile is observe (read-only), and %s could change something.", request.Tool)
	case request.Effect == catalog.Code && values.Profile == settings.Develop:
		return true, nil
	case hasRule:
		return rule == settings.Ask, nil
	default:
		return request.Effect == catalog.Permanent || values.Profile == settings.Develop, nil
	}
}

func refuse(code, cause string, args ...any) error {
	return problem.Refuse(code, cause, args...).WithFix(askThePerson)
}

func errPaused() error {
	return problem.Refuse("paused", "The person has paused all agents.").
		WithFix("Stop, and ask the person to resume them in Studio Sidecar.")
}
