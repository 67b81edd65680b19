// Package extract writes a place's scripts to a folder, byte for byte.
package extract

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/fileswap"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/results"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/backend/studio"
)

//go:embed extract/*.luau
var files embed.FS

var placeProgram = mirror.Link([]luau.Library{files}, "extract/place")

// Input names a place and a folder.
type Input struct {
	place.Target
	OutDir     string            `json:"outDir" jsonschema:"A new or empty folder, or an earlier snapshot."`
	Overwrite  bool              `json:"overwrite,omitempty" jsonschema:"Also replace files edited on disk, or another place's snapshot."`
	Rojo       bool              `json:"rojo,omitempty" jsonschema:"Write a Rojo project instead."`
	ChunkBytes studio.ChunkBytes `json:"chunkBytes,omitempty"`
}

// Output describes the snapshot. Files are relative to OutDir.
type Output struct {
	PlaceID     place.ID `json:"placeId"`
	GameID      place.ID `json:"gameId"`
	StudioName  string   `json:"studioName"`
	OutDir      string   `json:"outDir"`
	ScriptCount int      `json:"scriptCount"`
	TotalBytes  int      `json:"totalBytes"`
	// ProjectFile is set for a Rojo project.
	ProjectFile string `json:"projectFile,omitempty"`
	// Chunks counts the Luau calls.
	Chunks int    `json:"chunks"`
	Note   string `json:"note,omitempty"`
	// Unreadable scripts keep the file that they had, if any. Unsettled ones kept changing while they were read.
	Unreadable   []string `json:"unreadable,omitempty"`
	Unsettled    []string `json:"unsettled,omitempty"`
	KeptCopies   string   `json:"keptCopies,omitempty"`
	WrittenCount int      `json:"writtenCount"`
	RemovedCount int      `json:"removedCount"`
	Written      []string `json:"written"`
	Removed      []string `json:"removed,omitempty"`
}

// Service offers roblox_extract_place.
type Service struct {
	Mirror  *mirror.Mirror
	Swapper *fileswap.Swapper
	State   statedir.Dir
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{catalog.DefinePlanned(catalog.About{
		Name: "roblox_extract_place", Title: "Extract scripts", Reach: catalog.Listed, Effect: catalog.Write,
		Description: "Write every script of a place to outDir/src, byte for byte, with an index in scene/scripts.json. " +
			"Changes nothing in the place. A second run rewrites only what changed.",
		Keywords: "export dump snapshot backup download save scripts files disk git",
	}, s.plan)}
}

func (s *Service) plan(_ context.Context, call *catalog.Call, in Input) (catalog.Plan[Output], error) {
	dir, err := call.Caller.Abs(in.OutDir)
	if err != nil {
		return catalog.Plan[Output]{}, err
	}
	in.OutDir = realPath(dir)
	if in.Rojo {
		return s.planProject(call, in)
	}
	preview := catalog.Preview{Summary: "Write the place's scripts to a folder", Facts: []catalog.Fact{{Label: "Folder", Value: in.OutDir}}}
	if in.Overwrite {
		preview.Warning = "This also replaces another place's snapshot, and files that were edited on disk. Copies of edited files are kept."
	}
	run := func(ctx context.Context) (Output, error) { return s.run(ctx, call, in) }
	return catalog.Plan[Output]{Preview: preview, Run: run}, checkTarget(in.OutDir, s.State)
}

func (s *Service) run(ctx context.Context, call *catalog.Call, in Input) (Output, error) {
	done, err := s.Swapper.Turn(ctx, in.OutDir)
	if err != nil {
		return Output{}, err
	}
	defer done()
	u := &update{dir: in.OutDir, manifest: manifest{ExtractedBy: extractedBy, Format: format, PlaceKey: placeKey(call.Studio)}}
	if u.previous, err = readPrevious(in.OutDir); err != nil {
		return Output{}, err
	}
	if !in.Overwrite && !u.previous.isOf(call.Studio) {
		return Output{}, u.previous.errOtherPlace(in.OutDir)
	}
	out, err := s.read(ctx, call, in, u)
	if err != nil {
		return Output{}, err
	}
	atRisk := u.atRisk()
	// A snapshot without hashes cannot show what was edited, so it is taken over with copies.
	if len(atRisk) > 0 && !in.Overwrite && u.previous.Format > 0 {
		return Output{}, errEdited(atRisk)
	}
	out.listChanges(u.changes)
	out.KeptCopies = u.keepCopies(atRisk)
	call.Report(catalog.Progress{Text: "Writing files"})
	return out, s.Swapper.Apply(ctx, in.OutDir, u.changes)
}

// read brings the mirror up to date and works out the update from it.
func (s *Service) read(ctx context.Context, call *catalog.Call, in Input, u *update) (Output, error) {
	request := studio.Call{Program: placeProgram, ReplyLimit: int(in.ChunkBytes)}
	result, err := s.Mirror.Run(ctx, call.Studio, request, mirror.Options{OnProgress: call.Report})
	if err != nil {
		return Output{}, err
	}
	var found struct {
		placeSettings
		EditorWithheld bool
	}
	if err := result.Reply.Decode(&found); err != nil {
		return Output{}, err
	}
	found.PlaceName = call.Studio.Name
	if err := u.addScripts(s.Mirror.Store, result.State); err != nil {
		return Output{}, err
	}
	u.removeGone()
	out := Output{
		PlaceID: place.ID(found.PlaceID), GameID: place.ID(found.GameID), StudioName: call.Studio.Name, OutDir: in.OutDir,
		ScriptCount: u.manifest.ScriptCount, TotalBytes: u.manifest.TotalBytes, Chunks: result.Calls, Written: []string{},
	}
	out.Unreadable = out.fit("unreadable", u.unreadable)
	for _, route := range result.LeftOut {
		out.Unsettled = append(out.Unsettled, route.Path())
	}
	if found.EditorWithheld {
		out.note("Roblox withholds the script editor, so text that is open there and not yet committed is missing.")
	}
	return out, errors.Join(u.addJSON(placeFile, found.placeSettings), u.addJSON(manifestFile, u.manifest))
}

func (o *Output) listChanges(changes []fileswap.Change) {
	for _, change := range changes {
		if change.Content == nil {
			o.Removed = append(o.Removed, change.Path)
		} else {
			o.Written = append(o.Written, change.Path)
		}
	}
	o.WrittenCount, o.RemovedCount = len(o.Written), len(o.Removed)
	o.Written, o.Removed = o.fit("written", o.Written), o.fit("removed", o.Removed)
}

// fit cuts a list to what clients pass on whole, and says so.
func (o *Output) fit(field string, names []string) []string {
	size := 0
	for i, name := range names {
		if size += len(name) + len(`"",`); size > results.PageSize {
			o.note(fmt.Sprintf("%s has the first %d of %d; %s leads to every file.", field, i, len(names), cmp.Or(o.ProjectFile, manifestFile)))
			return names[:i]
		}
	}
	return names
}

func (o *Output) note(sentence string) { o.Note = strings.TrimSpace(o.Note + " " + sentence) }
