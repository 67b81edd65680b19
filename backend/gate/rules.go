package gate

import (
	"slices"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/settings"
)

// The codes of calls that are refused without anyone being asked.
const (
	codeDisabled  = "tool_disabled"
	codeTurnedOff = "tool_denied"
	codeReadOnly  = "read_only"
	codePaused    = "paused"
)

// policy is the person's settings as they apply to one connection, which can only tighten them.
type policy struct {
	settings.Values
	caller catalog.Caller
}

func (g *Gate) policyFor(caller catalog.Caller) policy {
	p := policy{g.settings.Current(), caller}
	if caller.Binding.NotAutonomous && p.Profile == settings.Autonomous {
		p.Profile = settings.Develop
	}
	return p
}

// judge applies the permission table. It returns whether the person must be asked, or why the call is refused.
func (p policy) judge(request Request) (ask bool, refusal error) {
	rule, hasRule := p.Tools[request.Tool]
	switch {
	case p.caller.IsPerson(), request.Effect == catalog.Configure:
		return false, nil
	case request.Effect == catalog.Loosen:
		return true, nil
	case slices.Contains(p.caller.Disabled, request.Tool):
		return false, refuse(codeDisabled, "%s is disabled for this client.", request.Tool)
	case rule == settings.Deny:
		return false, refuse(codeTurnedOff, "The person has turned %s off.", request.Tool)
	case request.Off && !hasRule:
		return false, refuse(codeTurnedOff, "%s hands work to Roblox's own AI, and is off until the person enables it.", request.Tool)
	case request.Effect == catalog.Read:
		return p.alwaysAsks(request), nil
	case p.Paused:
		return false, errPaused()
	case p.caller.ReadOnly:
		return false, refuse(codeReadOnly, "This connection is read-only, and %s could change something.", request.Tool)
	case p.Profile == settings.Observe:
		return false, refuse(codeReadOnly, "The permission profile is observe (read-only), and %s could change something.", request.Tool)
	case p.alwaysAsks(request), request.Effect == catalog.Code && p.Profile == settings.Develop:
		return true, nil
	case hasRule:
		return false, nil
	default:
		return request.Effect == catalog.Permanent || p.Profile == settings.Develop, nil
	}
}

// alwaysAsks reports whether someone has singled the tool out, so that no grant covers it.
func (p policy) alwaysAsks(request Request) bool {
	return p.Tools[request.Tool] == settings.Ask || slices.Contains(p.caller.Binding.Ask, request.Tool)
}

func (p policy) grantable(request Request) bool {
	return request.Place != nil && (request.Effect == catalog.Write || request.Effect == catalog.Code) && !p.alwaysAsks(request)
}

// choices offers a longer grant only where it would spare the person this card the next time.
func (p policy) choices(requests []Request) []Choice {
	here, always := true, true
	for _, request := range requests {
		here = here && p.grantable(request)
		always = always && request.Effect == catalog.Write && !slices.Contains(p.caller.Binding.Ask, request.Tool)
	}
	choices := []Choice{Deny, Allow}
	if here {
		choices = append(choices, AllowHere)
	}
	if always {
		choices = append(choices, AllowAlways)
	}
	return choices
}

// IsForbidden reports whether err is the gate's refusal of a call that nobody can approve.
func IsForbidden(err error) bool {
	return err != nil && slices.Contains([]string{codeDisabled, codeTurnedOff, codeReadOnly, codePaused}, problem.From(err).Code)
}
