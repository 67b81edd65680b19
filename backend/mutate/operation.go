package mutate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"studio-sidecar/backend/change"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/values"
)

// Operation is one change.
type Operation struct {
	Kind       string         `json:"kind" enum:"create,clone,set-properties,set-attributes,set-tags,rename,reparent,delete"`
	Target     string         `json:"target,omitempty" jsonschema:"For all but create."`
	Parent     string         `json:"parent,omitempty"`
	ClassName  string         `json:"className,omitempty"`
	Name       *string        `json:"name,omitempty"`
	Twin       bool           `json:"twin,omitempty" jsonschema:"Allow a name that is taken."`
	Properties map[string]any `json:"properties,omitempty"`
	Attributes map[string]any `json:"attributes,omitempty"`
	Tags       []string       `json:"tags,omitempty"`
	Add        []string       `json:"add,omitempty"`
	Remove     []string       `json:"remove,omitempty"`
	Exact      *[]string      `json:"exact,omitempty" jsonschema:"set-tags takes add, remove or exact."`
}

// shapes gives each kind's required fields, and then the others that it takes.
var shapes = map[string][2]string{
	"create":         {"parent className", "name twin properties attributes tags"},
	"clone":          {"target", "parent name twin properties attributes tags"},
	"set-properties": {"target properties", "attributes"},
	"set-attributes": {"target attributes", "properties"},
	"set-tags":       {"target", "tags add remove exact"},
	"rename":         {"target name", "twin"},
	"reparent":       {"target parent", "name twin"},
	"delete":         {"target", ""},
}

func (o Operation) check() error {
	given := map[string]bool{
		"target": o.Target != "", "parent": o.Parent != "", "className": o.ClassName != "", "name": o.Name != nil, "twin": o.Twin,
		"properties": len(o.Properties) > 0, "attributes": len(o.Attributes) > 0,
		"tags": len(o.Tags) > 0, "add": len(o.Add) > 0, "remove": len(o.Remove) > 0, "exact": o.Exact != nil,
	}
	required, optional := strings.Fields(shapes[o.Kind][0]), strings.Fields(shapes[o.Kind][1])
	for _, field := range slices.Sorted(maps.Keys(given)) {
		switch needed := slices.Contains(required, field); {
		case needed && !given[field]:
			return problem.Refuse("bad_operation", "%s needs %s.", o.Kind, field)
		case given[field] && !needed && !slices.Contains(optional, field):
			return problem.Refuse("bad_operation", "%s takes no %s.", o.Kind, field).WithFix("It takes %s.", strings.Join(append(required, optional...), ", "))
		}
	}
	if o.Kind == "set-tags" && given["exact"] == (given["tags"] || given["add"] || given["remove"]) {
		return problem.Refuse("bad_operation", "set-tags takes either exact, or add and remove.")
	}
	return nil
}

// lowering turns operations into a batch. Each operation's number is also its instance's handle.
type lowering struct {
	change.Batch
	number int
}

func lower(operations []Operation) (change.Batch, error) {
	l := lowering{Batch: change.Batch{Sources: map[string][]byte{}}}
	for _, operation := range operations {
		l.number++
		if err := l.operation(operation); err != nil {
			failure := *problem.From(err)
			failure.Cause = fmt.Sprintf("Operation %d: %s", l.number, failure.Cause)
			return l.Batch, &failure
		}
	}
	return l.Batch, nil
}

func (l *lowering) add(op change.Op) {
	op.Number = l.number
	l.Ops = append(l.Ops, op)
}

func (l *lowering) operation(o Operation) error {
	if err := o.check(); err != nil {
		return err
	}
	target, badTarget := refTo(o.Target)
	parent, badParent := refTo(o.Parent)
	if err := cmp.Or(badTarget, badParent); err != nil {
		return err
	}
	first := change.Op{Kind: change.Bind, At: target, Parent: parent, Name: (*change.Text)(o.Name), ClassName: o.ClassName, As: l.number}
	switch o.Kind {
	case "create":
		first.Kind, first.Name, first.Unique = change.Make, cmp.Or(first.Name, change.Named(o.ClassName)), o.Name != nil && !o.Twin
	case "clone":
		first.Kind, first.Unique = change.Copy, o.Name != nil && !o.Twin
	case "rename", "reparent":
		first.Kind = change.Move
	case "delete":
		first.Kind = change.Remove
	}
	l.add(first)
	if err := cmp.Or(l.setAll(change.Property, o.Properties), l.setAll(change.Attribute, o.Attributes)); err != nil {
		return err
	}
	if o.Exact != nil {
		l.add(change.Op{Kind: change.ClearTags, At: &change.Ref{Handle: l.number}, Keep: *o.Exact})
		o.Add = *o.Exact
	}
	for i, tag := range slices.Concat(o.Remove, o.Tags, o.Add) {
		l.add(change.Op{Kind: change.Set, At: &change.Ref{Handle: l.number}, Aspect: change.Tag, Key: change.Text(tag), Value: i >= len(o.Remove)})
	}
	return nil
}

func refTo(text string) (*change.Ref, error) {
	if text == "" {
		return nil, nil
	}
	path, err := paths.Parse(text)
	return &change.Ref{Path: path}, err
}

func (l *lowering) setAll(aspect change.Aspect, given map[string]any) error {
	// JSON objects have no order. In this one MaxHealth precedes Health, Shape Size, and CFrame Position.
	rank := func(key string) string {
		if strings.HasPrefix(key, "Max") {
			return " " + key
		}
		return key
	}
	for _, key := range slices.SortedFunc(maps.Keys(given), func(a, b string) int { return strings.Compare(rank(a), rank(b)) }) {
		op := change.Op{Kind: change.Set, At: &change.Ref{Handle: l.number}, Aspect: aspect, Key: change.Text(key), Value: given[key]}
		path, err := values.Reference(op.Value)
		switch source, isText := op.Value.(string); {
		case err != nil:
			return err
		case aspect == change.Property && (strings.EqualFold(key, "Name") || strings.EqualFold(key, "Parent")):
			return problem.Refuse("bad_operation", "%s is not set as a property.", key).WithFix("Use name or parent, with create, clone, rename or reparent.")
		case aspect == change.Property && key == "Source" && !isText:
			return problem.Refuse("bad_value", "Source takes a string.")
		case aspect == change.Property && key == "Source":
			hash := luau.Hash([]byte(source))
			op.Aspect, op.Key, op.Value, l.Sources[hash] = change.Source, "", hash, []byte(source)
		case path != nil:
			op.Ref = &change.Ref{Path: path}
		}
		l.add(op)
	}
	return nil
}
