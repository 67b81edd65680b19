package mirror

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// Pair is one script in two states. A side is nil where the script is absent.
type Pair struct {
	Before, After *Script
	// Moved says that it has another name or parent, and not just another number among twins.
	Moved bool
	// Changed says that it came, went, moved, or differs in source or settings.
	Changed bool
}

// Route is where the script was, or else where it is.
func (p Pair) Route() Route { return cmp.Or(p.Before, p.After).Route }

// Compare pairs up all the scripts of two states, parents first and twins in order.
// Scripts have no lasting identity, so equal text is taken as a stronger sign than an equal route.
func (s *Store) Compare(before, after *State) ([]Pair, error) {
	m := matcher{store: s, facts: map[string]Facts{}, gone: before.Scripts(), come: after.Scripts()}
	m.pairBy(func(script Script) string { return string(script.Route) + "\t" + script.Source })
	m.pairBy(func(script Script) string { return script.Route.Path() + "\t" + script.Source })
	m.pairBy(func(script Script) string { return string(script.Route) })
	m.pairBy(func(script Script) string { return script.Route.Last().Name + "\t" + script.Source })
	m.pairBy(func(script Script) string { return script.Source })
	for _, script := range m.gone {
		m.pairs = append(m.pairs, Pair{Before: &script, Changed: true})
	}
	for _, script := range m.come {
		m.pairs = append(m.pairs, Pair{After: &script, Changed: true})
	}
	segments := map[Route][]Segment{}
	for _, pair := range m.pairs {
		segments[pair.Route()] = pair.Route().Segments()
	}
	slices.SortStableFunc(m.pairs, func(a, b Pair) int {
		return slices.CompareFunc(segments[a.Route()], segments[b.Route()], func(a, b Segment) int {
			return cmp.Or(strings.Compare(a.Name, b.Name), a.Ordinal-b.Ordinal)
		})
	})
	return m.pairs, m.err
}

type matcher struct {
	store      *Store
	facts      map[string]Facts
	gone, come []Script
	pairs      []Pair
	err        error
}

func (m *matcher) pairBy(key func(Script) string) {
	classed := func(script Script) string { return m.factsOf(script).ClassName + "\t" + key(script) }
	waiting := map[string][]Script{}
	for _, script := range m.come {
		waiting[classed(script)] = append(waiting[classed(script)], script)
	}
	taken := map[Route]bool{}
	m.gone = slices.DeleteFunc(m.gone, func(before Script) bool {
		candidates := waiting[classed(before)]
		if len(candidates) == 0 {
			return false
		}
		after := candidates[0]
		waiting[classed(before)], taken[after.Route] = candidates[1:], true
		moved := before.Route != after.Route && before.Route.Path() != after.Route.Path()
		changed := moved || before.Source != after.Source || (before.Facts != after.Facts && m.settings(before) != m.settings(after))
		m.pairs = append(m.pairs, Pair{Before: &before, After: &after, Moved: moved, Changed: changed})
		return true
	})
	m.come = slices.DeleteFunc(m.come, func(script Script) bool { return taken[script.Route] })
}

func (m *matcher) factsOf(script Script) Facts {
	facts, known := m.facts[script.Facts]
	if !known {
		var err error
		facts, err = m.store.Facts(script)
		m.facts[script.Facts], m.err = facts, cmp.Or(m.err, err)
	}
	return facts
}

// settings is the facts that are the script's own.
func (m *matcher) settings(script Script) string {
	facts := m.factsOf(script)
	facts.Ancestors = nil
	text, _ := json.Marshal(facts)
	return string(text)
}
