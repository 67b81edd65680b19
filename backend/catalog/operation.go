// Package catalog defines operations: everything that MCP, the CLI, the window and the tray can ask for.
package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
)

// Effect is what a call can do. The gate decides by it.
type Effect string

// The first four are the rows of the permission table. The last two are for the person's operations:
// Configure changes Sidecar's own set-up and is never asked about; Loosen does so in a way that lets
// agents do more, so it needs a card while the tray runs.
const (
	Read      Effect = "read"
	Write     Effect = "write"
	Code      Effect = "code"
	Permanent Effect = "permanent"
	Configure Effect = "configure"
	Loosen    Effect = "loosen"
)

// Reach says who is offered an operation.
type Reach int

// Person is the zero value, so that nothing reaches agents by omission.
const (
	// Person operations are never offered over MCP.
	Person Reach = iota
	// Desktop operations are the person's, and only from the window or the tray.
	Desktop
	// Internal operations are those that any face, mcp too, calls for itself. They are not recorded.
	Internal
	// Searchable tools are found by search.
	Searchable
	// Listed tools are in the default tool list.
	Listed
)

// About describes an operation.
type About struct {
	// Name is roblox_verb_noun for a tool, and area_verb for the person's operations.
	Name        string
	Title       string
	Description string
	// Keywords are further words by which an agent might search for the tool.
	Keywords string
	Reach    Reach
	// Effect is the strongest effect that any arguments can have.
	Effect Effect
	// Secret keeps the arguments out of every record and card.
	Secret bool
	// Off tools are denied until the person sets a rule for them.
	Off bool
}

// IsTool reports whether agents may call the operation.
func (a About) IsTool() bool { return a.Reach >= Searchable }

// Plan is a call that has been checked and previewed but not run. Making one changes nothing.
type Plan[Out any] struct {
	// Effect is set when these arguments have a weaker effect than the operation's, as a dry run does.
	Effect  Effect
	Preview Preview
	// Steps are the tool calls that Run will make, from Call.Host.Prepare. They share this call's card.
	Steps []Step
	// Run does what was previewed. It is called at most once.
	Run func(context.Context) (Out, error)
}

// Operation is one entry of the catalogue.
type Operation struct {
	About
	In, Out reflect.Type

	schema    func() *jsonschema.Schema
	validator func() (*jsonschema.Resolved, error)
	parse     func(json.RawMessage) (any, error)
	plan      func(context.Context, *Call, any) (Plan[any], error)
}

// Define makes an operation from a handler that needs no preview.
//
// Input fields are required unless tagged omitempty. The jsonschema tag describes one, and enum:"a,b" limits it.
// A json.RawMessage or map field is published as an object.
func Define[In, Out any](about About, run func(context.Context, *Call, In) (Out, error)) Operation {
	return define(about, reflect.TypeFor[In](), reflect.TypeFor[Out](), func(_ context.Context, call *Call, in any) (Plan[any], error) {
		typed := in.(In) //nolint:forcetypeassert // Decode made it.
		return Plan[any]{Run: func(ctx context.Context) (any, error) { return run(ctx, call, typed) }}, nil
	})
}

// DefinePlanned makes an operation whose handler previews the call first, so that what is approved is what runs.
func DefinePlanned[In, Out any](about About, plan func(context.Context, *Call, In) (Plan[Out], error)) Operation {
	return define(about, reflect.TypeFor[In](), reflect.TypeFor[Out](), func(ctx context.Context, call *Call, in any) (Plan[any], error) {
		typed, err := plan(ctx, call, in.(In)) //nolint:forcetypeassert // Decode made it.
		run := func(ctx context.Context) (any, error) { return typed.Run(ctx) }
		return Plan[any]{Effect: typed.Effect, Preview: typed.Preview, Steps: typed.Steps, Run: run}, err
	})
}

// define is not generic, because a copy for each operation would add to the memory of every client's process.
func define(about About, in, out reflect.Type, plan func(context.Context, *Call, any) (Plan[any], error)) Operation {
	op := Operation{About: about, In: in, Out: out}
	op.schema = sync.OnceValue(func() *jsonschema.Schema { return inferSchema(in) })
	op.validator = sync.OnceValues(func() (*jsonschema.Resolved, error) { return op.schema().Resolve(nil) })
	op.parse = func(conformed json.RawMessage) (any, error) {
		parsed := reflect.New(in)
		err := json.Unmarshal(conformed, parsed.Interface())
		return parsed.Elem().Interface(), err
	}
	op.plan = func(ctx context.Context, call *Call, input any) (Plan[any], error) {
		planned, err := plan(ctx, call, input)
		planned.Effect, planned.Preview.Summary = cmp.Or(planned.Effect, about.Effect), cmp.Or(planned.Preview.Summary, about.Title)
		return planned, err
	}
	return op
}

// DefineFound makes an operation for a tool that is only known at run time. Agents are shown one schema,
// and arguments are checked against the other. parse turns those that pass into the handler's input.
func DefineFound[Out any](
	about About, shown *jsonschema.Schema, checked *jsonschema.Resolved,
	parse func(json.RawMessage) (any, error), plan func(context.Context, *Call, any) (Plan[Out], error),
) Operation {
	op := DefinePlanned(about, plan)
	op.schema = func() *jsonschema.Schema { return shown }
	op.validator = func() (*jsonschema.Resolved, error) { return checked, nil }
	op.parse = parse
	return op
}

// Schema is the input's JSON Schema.
func (op Operation) Schema() *jsonschema.Schema { return op.schema() }

// Abbreviated is an input that also takes a short form, which a schema of single types cannot publish.
type Abbreviated interface {
	Expand(arguments map[string]json.RawMessage)
}

// Decode checks arguments against the schema and returns the typed input.
func (op Operation) Decode(arguments json.RawMessage) (any, error) {
	validator, err := op.validator()
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if abbreviated, ok := reflect.New(op.In).Interface().(Abbreviated); ok && json.Unmarshal(arguments, &fields) == nil {
		abbreviated.Expand(fields)
		if arguments, err = json.Marshal(fields); err != nil {
			return nil, err
		}
	}
	return decode(op.Name, validator, arguments, op.parse)
}

// Plan previews a call with an input from Decode.
func (op Operation) Plan(ctx context.Context, call *Call, in any) (Plan[any], error) {
	return op.plan(ctx, call, in)
}
