package restore

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"studio-sidecar/backend/change"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/paths"
)

// reversal writes the operations that take scripts from a later state back to an earlier one.
type reversal struct {
	*undoing
	// binds come first, while the later state's routes still hold.
	binds, shape, settings, removals []change.Op
	// becomes maps earlier routes of scripts and their ancestors to later ones; claimed is its values.
	becomes map[mirror.Route]mirror.Route
	claimed map[mirror.Route]bool
	// located holds the handle of what stands for each earlier route.
	located map[mirror.Route]*change.Ref
	// namesakes counts the scripts of both states that share all their names.
	namesakes map[string]int
}

// reverseScripts adds the way back for those pairs that wanted picks.
func (u *undoing) reverseScripts(pairs []mirror.Pair, wanted func(mirror.Pair) bool) error {
	r := &reversal{
		undoing: u, becomes: map[mirror.Route]mirror.Route{}, claimed: map[mirror.Route]bool{},
		located: map[mirror.Route]*change.Ref{"": {}}, namesakes: map[string]int{},
	}
	for _, pair := range pairs {
		r.learn(pair)
	}
	for _, pair := range pairs {
		if !pair.Changed || !wanted(pair) {
			continue
		}
		if err := r.reverse(pair); err != nil {
			return err
		}
	}
	u.ops = slices.Concat(u.ops, r.binds, r.shape, r.settings, r.removals)
	return nil
}

func (r *reversal) learn(pair mirror.Pair) {
	r.namesakes[pair.Route().Path()]++
	if pair.Before == nil || pair.After == nil {
		return
	}
	before, after := pair.Before.Route, pair.After.Route
	r.becomes[before], r.claimed[after] = after, true
	for !pair.Moved && before.Parent() != "" && r.becomes[before.Parent()] == "" {
		before, after = before.Parent(), after.Parent()
		r.becomes[before], r.claimed[after] = after, true
	}
}

// handled adds an operation to a list, and returns the handle of its instance.
func (r *reversal) handled(list *[]change.Op, op change.Op) *change.Ref {
	r.lastHandle++
	op.As = r.lastHandle
	*list = append(*list, op)
	return &change.Ref{Handle: op.As}
}

func (r *reversal) bind(route mirror.Route) *change.Ref {
	return r.handled(&r.binds, change.Op{Kind: change.Bind, At: &change.Ref{Route: change.Text(route)}})
}

// locate finds what stands for an earlier route. classes are those of the route's segments.
func (r *reversal) locate(route mirror.Route, classes []string) *change.Ref {
	if r.located[route] != nil {
		return r.located[route]
	}
	if later := r.becomes[route]; later != "" {
		r.located[route] = r.bind(later)
		return r.located[route]
	}
	ensure := r.seat(change.Ensure, route, classes[:len(classes)-1])
	ensure.ClassName = classes[len(classes)-1]
	// A later twin may have slipped into the place of one that was deleted.
	ensure.Fresh = r.claimed[route] || (r.becomes[route.Parent()] != "" && r.claimed[r.becomes[route.Parent()]+route[len(route.Parent()):]])
	r.located[route] = r.handled(&r.shape, ensure)
	return r.located[route]
}

func (r *reversal) seat(kind change.Kind, route mirror.Route, ancestors []string) change.Op {
	last := route.Last()
	return change.Op{Kind: kind, Parent: r.locate(route.Parent(), ancestors), Name: change.Named(last.Name), Ordinal: last.Ordinal}
}

func (r *reversal) reverse(pair mirror.Pair) (err error) {
	if pair.Before == nil {
		at := r.bind(pair.After.Route)
		r.settings = append(r.settings, change.Op{Kind: change.Set, At: at, Aspect: change.Source, Guard: true, Expect: pair.After.Source})
		r.removals = slices.Insert(r.removals, 0, change.Op{Kind: change.Remove, At: at, Guard: true})
		return nil
	}
	route := pair.Before.Route
	before, err := r.store.Facts(*pair.Before)
	if err != nil {
		return err
	}
	if pair.Before.Source == "" {
		r.losses = append(r.losses, fmt.Sprintf("Studio would not let %s be read, so no copy of it was kept.", paths.OfRoute(route)))
		return nil
	}
	source := change.Op{Kind: change.Set, Aspect: change.Source, Value: pair.Before.Source}
	after := mirror.Facts{}
	if pair.After == nil {
		create := r.seat(change.Make, route, before.Ancestors)
		create.ClassName, create.Unique = before.ClassName, r.namesakes[route.Path()] == 1
		r.located[route] = r.handled(&r.shape, create)
	} else if after, err = r.store.Facts(*pair.After); err != nil {
		return err
	} else {
		source.Expect = pair.After.Source
	}
	if source.At = r.locate(route, nil); pair.Moved {
		move := r.seat(change.Move, route, before.Ancestors)
		if move.At, move.As = source.At, source.At.Handle; r.namesakes[route.Path()] == 1 {
			move.Ordinal = 0
		}
		r.shape = append(r.shape, move)
	}
	if source.Value != source.Expect {
		r.settings = append(r.settings, source)
	}
	r.reverseSettings(source.At, settingsOf(before), settingsOf(after), pair.After != nil)
	return nil
}

type setting struct {
	aspect change.Aspect
	key    string
}

func settingsOf(facts mirror.Facts) map[setting]any {
	settings := map[setting]any{}
	if facts.Enabled != nil {
		settings[setting{change.Property, "Enabled"}] = *facts.Enabled
		settings[setting{change.Property, "RunContext"}] = map[string]any{"$type": "EnumItem", "enum": "RunContext", "name": facts.RunContext}
	}
	var attributes map[string]any
	_ = json.Unmarshal(facts.Attributes, &attributes)
	for name, value := range attributes {
		settings[setting{change.Attribute, name}] = value
	}
	for _, tag := range facts.Tags {
		settings[setting{change.Tag, string(tag)}] = true
	}
	return settings
}

func (r *reversal) reverseSettings(at *change.Ref, before, after map[setting]any, exists bool) {
	all := maps.Clone(after)
	maps.Copy(all, before)
	for s := range all {
		if reflect.DeepEqual(before[s], after[s]) {
			continue
		}
		op := change.Op{Kind: change.Set, At: at, Aspect: s.aspect, Key: change.Text(s.key), Value: before[s]}
		if s.aspect == change.Tag {
			op.Value = before[s] != nil
		} else if exists {
			op.Had = &change.Had{Value: after[s]}
		}
		r.settings = append(r.settings, op)
	}
}
