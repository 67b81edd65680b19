package change

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/paths"
)

// Patch describes a text by another, in the form that change/source.luau reads, so a small edit is a small request.
func Patch(before, after string) []any {
	patch, kept := []any{}, 0
	for _, edit := range udiff.Lines(before, after) {
		patch, kept = append(patch, []int{kept + 1, edit.Start}, edit.New), edit.End
	}
	return append(patch, []int{kept + 1, len(before)})
}

// Diff is the unified diff of a script, without the lines that name it.
func Diff(before, after string) string {
	diff, _ := udiff.ToUnified("", "", before, udiff.Lines(before, after), 2)
	return diff[max(strings.Index(diff, "@@"), 0):]
}

// Target is the instance that a planned step changes or makes.
func (op Op) Target() paths.Path {
	if op.At != nil && op.Kind != Copy {
		return paths.OfRoute(mirror.Route(op.At.Route))
	}
	return op.Destination()
}

// Destination is where a planned step puts an instance, and nil if it puts none anywhere.
func (op Op) Destination() paths.Path {
	if op.Parent == nil {
		return nil
	}
	return append(paths.OfRoute(mirror.Route(op.Parent.Route)), paths.Segment{Name: string(*op.Name)})
}

// Describe says what a planned step does.
func (op Op) Describe() string {
	switch op.Kind {
	case Make:
		return fmt.Sprintf("Create the %s %s", op.ClassName, op.Target())
	case Copy:
		return fmt.Sprintf("Clone %s as %s", paths.OfRoute(mirror.Route(op.At.Route)), op.Target())
	case Unpack:
		return fmt.Sprintf("Bring back %s", op.Target())
	case Move:
		return fmt.Sprintf("Move %s to %s", op.Target(), op.Destination())
	case Remove:
		return fmt.Sprintf("Delete %s", op.Target())
	default:
		return op.describeSet()
	}
}

func (op Op) describeSet() string {
	switch {
	case op.Aspect == Source:
		return fmt.Sprintf("Write %s", op.Target())
	case op.Aspect == Tag && op.Value == true:
		return fmt.Sprintf("Tag %s with %s", op.Target(), op.Key)
	case op.Aspect == Tag:
		return fmt.Sprintf("Take the tag %s off %s", op.Key, op.Target())
	case op.Ref != nil:
		return fmt.Sprintf("Point %s of %s at %s", op.Key, op.Target(), paths.OfRoute(mirror.Route(op.Ref.Route)))
	case op.Value == nil:
		return fmt.Sprintf("Clear the %s %s of %s", op.Aspect, op.Key, op.Target())
	}
	value := op.Value
	if form, isMarked := value.(map[string]any); isMarked {
		for _, field := range []string{"value", "name", "family"} {
			if form[field] != nil {
				value = form[field]
			}
		}
	}
	return fmt.Sprintf("Set the %s %s of %s to %.200s", op.Aspect, op.Key, op.Target(), fmt.Sprint(value))
}
