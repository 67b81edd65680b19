package change

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/studio"
)

// CodeChanged is the refusal of a batch whose targets are no longer as they were planned or expected.
const CodeChanged = "target_changed"

// Engine plans and applies batches.
type Engine struct{ Mirror *mirror.Mirror }

// Batch is what to plan.
type Batch struct {
	Ops []Op
	// Sources holds the texts that the operations name by hash and the store may lack.
	Sources map[string][]byte
	// Restoring lists what stands in the way, where any other batch fails at the first thing.
	Restoring bool
}

// Plan is a batch that has been tried without changing the place.
type Plan struct {
	Steps []Step
	// Paths gives, by handle, where instances will be afterwards.
	Paths map[int]string
	// Conflicts are later work that a restore would overwrite, or that took its targets away.
	Conflicts []string
	// Losses are what cannot be brought back.
	Losses []string
	Notes  []string
	Syntax []SyntaxError
}

// SyntaxError is a new text that does not compile.
type SyntaxError struct {
	Path    string
	Message luau.Text
	// WasBroken says that the old text did not compile either.
	WasBroken bool
}

// failure is an operation that Studio would not do.
type failure struct {
	Index   int
	Code    string
	Message luau.Text
	Miss    *paths.Miss
	Asked   []struct {
		Name    luau.Text
		Ordinal int
	}
	// Route is the instance that is gone. A handle that was never found has none.
	Route *luau.Text
}

var fixes = map[string]string{
	CodeChanged:    "Read it again, then repeat the call.",
	"bad_class":    "Look the class up with roblox_class_info.",
	"bad_property": "Look the class up with roblox_class_info.",
	"bad_value":    "roblox_inspect shows the form of the present value.",
	"name_taken":   "Choose another name, or change the one that is there.",
	"no_inverse":   "Ask the person to delete it.",
	"sandbox":      "Create the script anew with roblox_edit_scripts, or ask the person to do this.",
}

func (f failure) problem(op Op) *problem.Problem {
	var explained *problem.Problem
	switch {
	case f.Miss != nil:
		var asked paths.Path
		for _, segment := range f.Asked {
			asked = append(asked, paths.Segment{Name: string(segment.Name), Ordinal: segment.Ordinal})
		}
		explained = f.Miss.Problem(asked.String(), "instance")
	case f.Route != nil:
		explained = problem.Refuse(CodeChanged, "%s is gone.", paths.OfRoute(mirror.Route(*f.Route))).WithFix("%s", fixes[CodeChanged])
	default:
		message := strings.TrimSuffix(cmp.Or(string(f.Message), "its target is gone"), ".")
		// Studio puts our own chunk's name and line before some errors.
		if _, rest, located := strings.Cut(message, "AssistantCommand:1: "); located {
			message = rest
		}
		explained = problem.Refuse(cmp.Or(f.Code, "bad_operation"), "%s.", message).WithFix("%s", cmp.Or(fixes[f.Code], "Correct it and call again."))
	}
	if op.Number > 0 {
		explained.Cause = fmt.Sprintf("Operation %d: %s", op.Number, explained.Cause)
	}
	return explained
}

// Plan tries a batch. All that its inverses need is on disk when it returns.
func (e *Engine) Plan(ctx context.Context, call *catalog.Call, batch Batch) (*Plan, error) {
	var found struct {
		Steps                    []Step
		Texts                    []luau.Text
		Failures                 []failure
		Conflicts, Losses, Notes []luau.Text
		Syntax                   []SyntaxError
		Found                    []struct {
			Handle int
			Path   string
		}
	}
	text, err := e.rehearse(ctx, call, batch)
	if err == nil {
		err = json.Unmarshal(text, &found)
	}
	if err != nil {
		return nil, err
	}
	plan := &Plan{
		Steps: found.Steps, Paths: map[int]string{}, Syntax: found.Syntax,
		Conflicts: sentences(found.Conflicts), Losses: sentences(found.Losses), Notes: sentences(found.Notes),
	}
	for _, failed := range found.Failures {
		if !batch.Restoring {
			return nil, failed.problem(batch.Ops[failed.Index])
		}
		plan.skip(batch.Ops[failed.Index], failed)
	}
	for _, instance := range found.Found {
		plan.Paths[instance.Handle] = instance.Path
	}
	return plan, e.store(plan, batch.Sources, found.Texts)
}

func (e *Engine) rehearse(ctx context.Context, call *catalog.Call, batch Batch) ([]byte, error) {
	args, release, err := e.arguments(ctx, call, planProgram, batch.Ops)
	if err != nil {
		return nil, err
	}
	defer release()
	args["restoring"] = batch.Restoring
	request := studio.Call{Program: planProgram, Args: args, Nonce: studio.NewNonce()}
	result, err := e.Mirror.Run(ctx, call.Studio, request, mirror.Options{OnProgress: call.Report})
	if err == nil {
		err = expired(result.Reply)
	}
	if err != nil {
		return nil, err
	}
	return e.Mirror.Link.Whole(ctx, call.Studio, request, result.Reply)
}

func (e *Engine) arguments(ctx context.Context, call *catalog.Call, program *luau.Program, ops []Op) (luau.Args, func(), error) {
	blobs := map[string][]byte{}
	for _, op := range ops {
		if op.Blob == "" {
			continue
		}
		var err error
		if blobs[op.Blob], err = e.Mirror.Read(op.Blob); err != nil {
			return nil, nil, err
		}
	}
	return e.Mirror.Link.Park(ctx, call.Studio, program, luau.Args{"ops": ops, "blobs": blobs})
}

func expired(reply luau.Reply) error {
	if reply.Status == luau.StatusOK {
		return nil
	}
	return problem.Refuse("expired", "Studio dropped the first parts of a large change before the last arrived.").WithFix("Call again.")
}

// skip records an operation of a restore that cannot be done.
func (p *Plan) skip(op Op, failed failure) {
	sentence := failed.problem(Op{}).Cause
	isGone := failed.Code == "gone"
	switch {
	case isGone && failed.Route == nil:
		return
	case op.Optional:
		sentence = fmt.Sprintf("%s of %s was not reconnected: %s", op.Key, paths.OfRoute(mirror.Route(op.At.Route)), sentence)
	case isGone && !slices.Contains(p.Conflicts, sentence):
		p.Conflicts = append(p.Conflicts, sentence)
	}
	if !slices.Contains(p.Losses, sentence) {
		p.Losses = append(p.Losses, sentence)
	}
}

func (e *Engine) store(plan *Plan, sources map[string][]byte, texts []luau.Text) error {
	unstored := map[string][]byte{}
	for _, text := range append(texts, "") {
		unstored[luau.Hash([]byte(text))] = []byte(text)
	}
	maps.Copy(unstored, sources)
	for hash := range unstored {
		if e.Mirror.Has(hash) {
			delete(unstored, hash)
		}
	}
	if err := e.Mirror.Write(unstored); err != nil {
		return err
	}
	for _, op := range Undo(plan.Steps) {
		if hash := op.content(); hash != "" && !e.Mirror.Has(hash) {
			return problem.Refuse("no_inverse", "No copy of %s could be made, because someone is typing in it or it is not saved with the place.",
				paths.OfRoute(mirror.Route(op.At.Route))).WithFix("Call again when the typing has stopped.")
		}
	}
	return nil
}

func sentences(texts []luau.Text) (all []string) {
	for _, text := range texts {
		all = append(all, string(text))
	}
	return all
}
