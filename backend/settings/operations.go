package settings

import (
	"context"
	"fmt"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
)

// SetInput names a setting and its new value, as typed.
type SetInput struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{
		catalog.Define(catalog.About{Name: "settings_get", Title: "Read the settings", Effect: catalog.Read}, s.get),
		catalog.DefinePlanned(catalog.About{Name: "settings_set", Title: "Change a setting", Effect: catalog.Loosen}, s.planSet),
	}
}

// Help lists the keys and what they take, one on each line.
func Help() string {
	var lines strings.Builder
	for _, k := range append(keys(), key{name: toolPrefix + "<name>", help: "allow, ask or deny for one tool; default removes the rule"}) {
		fmt.Fprintf(&lines, "  %-18s %s\n", k.name, k.help)
	}
	return lines.String()
}

func (s *Service) get(context.Context, *catalog.Call, catalog.None) (Values, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.readLoginItem()
	return s.current.clone(), nil
}

func (s *Service) planSet(_ context.Context, call *catalog.Call, in SetInput) (catalog.Plan[Values], error) {
	name, text := strings.TrimSpace(in.Key), strings.TrimSpace(in.Value)
	parsed, err := s.parse(name, text, call.Caller)
	if err != nil {
		return catalog.Plan[Values]{}, problem.Refuse("bad_setting", "%s cannot be set to %q: %s.", name, text, strings.TrimSuffix(err.Error(), ".")).
			WithFix("The settings are:\n%s", strings.TrimRight(Help(), "\n"))
	}
	plan := catalog.Plan[Values]{
		Effect:  catalog.Configure,
		Preview: catalog.Preview{Summary: fmt.Sprintf("Set %s to %s", name, text)},
		Run: func(context.Context) (Values, error) {
			err := s.Change(parsed.apply)
			return s.Current(), err
		},
	}
	if parsed.loosens {
		plan.Effect = catalog.Loosen
		plan.Preview.Warning = "This lets agents do more than they can now."
	}
	return plan, nil
}

func (s *Service) parse(name, text string, caller catalog.Caller) (change, error) {
	if tool, isRule := strings.CutPrefix(name, toolPrefix); isRule {
		if !s.IsTool(tool) {
			return change{}, fmt.Errorf("there is no tool named %q", tool)
		}
		return parseToolRule(tool, text, s.Current())
	}
	for _, k := range keys() {
		if strings.EqualFold(k.name, name) {
			return k.parse(text, s.Current(), caller)
		}
	}
	return change{}, fmt.Errorf("there is no setting named %q", name)
}
