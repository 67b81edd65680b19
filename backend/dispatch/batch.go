package dispatch

import (
	"context"
	"fmt"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/results"
	"studio-sidecar/backend/wire"
)

// BatchTool runs several calls in one step.
const BatchTool = "roblox_batch"

const mostCalls = 200

// BatchInput is the calls to make, in order.
type BatchInput struct {
	Calls []catalog.ToolCall `json:"calls"`
}

// BatchResult is what became of one call.
type BatchResult struct {
	Name string `json:"name"`
	catalog.Result
	// Pictures counts its pictures, which follow the batch's text in order.
	Pictures int `json:"pictures,omitempty"`
}

// BatchOutput has a result for each call that was made.
type BatchOutput struct {
	// SavedTo is a copy for roblox_read_result, when the results are longer than clients pass on.
	SavedTo string        `json:"savedTo,omitempty"`
	OK      bool          `json:"ok"`
	Skipped int           `json:"skipped"`
	Note    string        `json:"note"`
	Results []BatchResult `json:"results"`
}

// Outcome implements catalog.Judged. A batch counts as refused only when none of it ran.
func (b BatchOutput) Outcome() problem.Outcome {
	last := b.Results[len(b.Results)-1].Outcome
	if last == problem.Refused && len(b.Results) > 1 {
		return problem.Failed
	}
	return last
}

// Images implements catalog.Illustrated.
func (b BatchOutput) Images() (images []catalog.Image) {
	for _, result := range b.Results {
		images = append(images, result.Images...)
	}
	return images
}

func batchOperation() catalog.Operation {
	return catalog.DefinePlanned(catalog.About{
		Name: BatchTool, Title: "Make several calls", Reach: catalog.Listed, Effect: catalog.Permanent,
		Description: "Make several tool calls in order, with one approval. Stops at the first failure or denial. " +
			"Not a transaction: roblox_mutate and roblox_edit_scripts are.",
		Keywords: "multiple many sequence together once",
	}, planBatch)
}

func planBatch(_ context.Context, call *catalog.Call, in BatchInput) (plan catalog.Plan[BatchOutput], err error) {
	batch := call.Host.(*attempt) //nolint:forcetypeassert // Only the dispatcher runs its own operations.
	if batch.order.within != nil {
		return plan, nested(BatchTool)
	}
	if len(in.Calls) == 0 || len(in.Calls) > mostCalls {
		return plan, problem.Refuse("bad_arguments", "A batch takes 1 to %d calls, and this one has %d.", mostCalls, len(in.Calls))
	}
	steps := make([]*step, len(in.Calls))
	for i, inner := range in.Calls {
		steps[i] = &step{order: order{ToolCall: inner, within: batch}}
		plan.Preview.Facts = append(plan.Preview.Facts, catalog.Fact{Label: fmt.Sprint("Call ", i+1), Value: inner.Name})
	}
	// The batch does nothing itself: each call is judged when its turn comes.
	plan.Effect, plan.Preview.Summary = catalog.Read, fmt.Sprintf("Make a batch of %d calls", len(steps))
	plan.Run = func(ctx context.Context) (BatchOutput, error) {
		out := runBatch(ctx, steps)
		if encoded, err := wire.Encode(out); err == nil && len(encoded) > results.PageSize {
			// The calls have run, so their results matter more than the copy.
			if path, err := batch.Results.Save(call.ID+".json", encoded); err == nil {
				out.SavedTo, out.Note = path, out.Note+" If this reply is cut, read savedTo with roblox_read_result."
			}
		}
		return out, nil
	}
	return plan, nil
}

func runBatch(ctx context.Context, steps []*step) BatchOutput {
	out := BatchOutput{OK: true, Note: "A batch is not a transaction; roblox_mutate and roblox_edit_scripts are."}
	for i, next := range steps {
		result := next.run(ctx, steps[i+1:])
		out.Results = append(out.Results, BatchResult{Name: next.order.Name, Result: result, Pictures: len(result.Images)})
		if result.Outcome != problem.Applied {
			out.OK, out.Skipped = false, len(steps)-i-1
			out.Note = fmt.Sprintf("Stopped at call %d of %d. What earlier calls did stays. %s", i+1, len(steps), out.Note)
			break
		}
	}
	return out
}
