// Package rawluau runs an agent's own Luau in the right place, at most once, and returns all of its output.
package rawluau

import (
	"context"
	"embed"
	"sync"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/history"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/projects"
	"studio-sidecar/backend/results"
	"studio-sidecar/backend/studio"
)

//go:embed rawluau/*.luau
var files embed.FS

// longestCode keeps a request under the megabyte that Studio is reported to take.
const longestCode = 900_000

var (
	editProgram = mirror.Link([]luau.Library{files}, "rawluau/run")
	playProgram = luau.Link([]luau.Library{files, mirror.Library()}, "rawluau/run")
)

// Input is code and where to run it.
type Input struct {
	place.Target
	Code       string            `json:"code" jsonschema:"Luau. It may yield, and return several values."`
	DataModel  place.DataModel   `json:"dataModel,omitempty" enum:"Edit,Server,Client" jsonschema:"Default Edit. The others exist during a playtest."`
	ChunkBytes studio.ChunkBytes `json:"chunkBytes,omitempty"`
}

// Service offers roblox_luau_safe.
type Service struct {
	Mirror   *mirror.Mirror
	History  *history.History
	Results  *results.Service
	Projects *projects.Service

	// noLoadstring holds the ids of Studios that lack it in Edit, to spare them a call that finds out again.
	noLoadstring sync.Map
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{catalog.DefinePlanned(catalog.About{
		Name: "roblox_luau_safe", Title: "Run Luau", Reach: catalog.Listed, Effect: catalog.Code,
		Description: "Run Luau in a place, after checking that it is the right one and making a restore point of its scripts. " +
			"Returns every value (a lone string as it is, anything else as JSON), prints, and errors with your line numbers. " +
			"Nothing is cut. Changes made before an error stay.",
		Keywords: "execute eval code command bar script lua",
	}, s.plan)}
}

func (s *Service) plan(_ context.Context, call *catalog.Call, in Input) (catalog.Plan[Output], error) {
	if size := len(luau.Literal(in.Code)); size > longestCode {
		return catalog.Plan[Output]{}, problem.Refuse("too_large", "The code takes %d bytes to send, and Studio takes %d.", size, longestCode).
			WithFix("Send it in several calls.")
	}
	preview := catalog.Preview{Summary: "Run Luau in Edit", Luau: in.Code, Warning: "Only scripts can be brought back afterwards."}
	if in.DataModel == "" {
		in.DataModel = place.Edit
	}
	if in.DataModel != place.Edit {
		preview.Summary, preview.Warning = "Run Luau in the playtest's "+string(in.DataModel), playNote
	}
	return catalog.Plan[Output]{Preview: preview, Run: func(ctx context.Context) (Output, error) { return s.Run(ctx, call, in) }}, nil
}

// Run runs code that has passed the gate, in call.Studio.
func (s *Service) Run(ctx context.Context, call *catalog.Call, in Input) (Output, error) {
	release, err := s.Mirror.Link.Exclusive(ctx, call.Studio)
	if err != nil {
		return Output{}, err
	}
	defer release()
	request := studio.Call{DataModel: in.DataModel, Write: true, ReplyLimit: int(in.ChunkBytes), Nonce: studio.NewNonce()}
	out := Output{StudioName: call.Studio.Name, Output: []Line{}, ReturnTypes: []string{}}
	var reply luau.Reply
	write := s.History.Begin(call, "")
	if in.DataModel == place.Edit {
		reply, err = s.sendToEdit(ctx, call, request, in.Code, write)
	} else {
		// Studio never offers loadstring during a playtest.
		request.Program, request.Spliced = playProgram, &in.Code
		out.note(playNote)
		reply, err = s.Mirror.Link.Luau(ctx, call.Studio, request)
	}
	if problem.Has(err, studio.CodeSyntax) {
		out.Result, out.Complete = "Syntax error. Nothing ran. Without loadstring, Studio does not say where it is.", true
		out.Bytes = len(out.Result)
		write.Drop()
		return out, nil
	}
	if err != nil {
		return Output{}, write.Fail(err)
	}
	if in.DataModel == place.Edit {
		record(ctx, write, reply, &out)
		out.note(s.Projects.Trespass(call, write.Changed))
	}
	err = s.collect(ctx, call, request, reply, &out)
	return out, err
}

func (s *Service) sendToEdit(ctx context.Context, call *catalog.Call, request studio.Call, code string, write *history.Write) (luau.Reply, error) {
	request.Program = editProgram
	for {
		if _, splice := s.noLoadstring.Load(call.Studio.StudioID); splice {
			request.Args, request.Spliced = nil, &code
		} else {
			request.Args = luau.Args{"code": code}
		}
		result, err := s.Mirror.Run(ctx, call.Studio, request, mirror.Options{BeforeSend: write.BeforeSend, OnProgress: call.Report})
		if problem.Has(err, studio.CodeSyntax) {
			// Roblox switches the sandbox on and off, and only loadstring can say where an error is.
			s.noLoadstring.Delete(call.Studio.StudioID)
		}
		if err != nil || result.Reply.Status != "noLoadstring" {
			return result.Reply, err
		}
		s.noLoadstring.Store(call.Studio.StudioID, true)
	}
}

// record completes the restore point, and tells the agent what it holds.
func record(ctx context.Context, write *history.Write, reply luau.Reply, out *Output) {
	if reply.Status == statusSyntaxError {
		write.Drop()
		return
	}
	var answer struct{ After *mirror.After }
	// Without the call's own word, Finish asks Studio.
	_ = reply.Decode(&answer)
	write.Finish(ctx, answer.After)
	out.CheckpointID, out.Changed = write.Point.ID, write.Point.Summary
	for _, loss := range write.Point.Losses {
		out.note(loss)
	}
}
