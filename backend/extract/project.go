package extract

import (
	"context"
	"os"
	"path/filepath"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/rojoexport"
)

// planProject writes a Rojo project once. From then on its files are the truth, so it never replaces any.
func (s *Service) planProject(call *catalog.Call, in Input) (plan catalog.Plan[Output], err error) {
	for _, name := range rojoexport.TopNames {
		if _, err := os.Lstat(filepath.Join(in.OutDir, name)); err == nil {
			return plan, problem.Refuse("bad_out_dir", "%s exists, and a Rojo project is never written over anything.", filepath.Join(in.OutDir, name)).
				WithFix(chooseAnother)
		}
	}
	plan.Preview = catalog.Preview{Summary: "Write the place's scripts as a Rojo project", Facts: []catalog.Fact{{Label: "Folder", Value: in.OutDir}}}
	plan.Run = func(ctx context.Context) (Output, error) { return s.writeProject(ctx, call, in) }
	return plan, checkTarget(in.OutDir, s.State)
}

func (s *Service) writeProject(ctx context.Context, call *catalog.Call, in Input) (Output, error) {
	export, err := rojoexport.Read(ctx, s.Mirror, call)
	if err != nil {
		return Output{}, err
	}
	done, err := s.Swapper.Turn(ctx, in.OutDir)
	if err != nil {
		return Output{}, err
	}
	defer done()
	out := Output{
		PlaceID: call.Studio.PlaceID, GameID: call.Studio.GameID, StudioName: call.Studio.Name, OutDir: in.OutDir, Written: []string{},
		ProjectFile: rojoexport.ProjectFile, ScriptCount: export.Scripts, TotalBytes: export.Bytes, Chunks: export.Calls, Note: export.Note(),
	}
	out.Unreadable = out.fit("unreadable", export.Unreadable)
	for _, route := range export.LeftOut {
		out.Unsettled = append(out.Unsettled, route.Path())
	}
	out.listChanges(export.Changes)
	call.Report(catalog.Progress{Text: "Writing files"})
	if err := s.Swapper.Apply(ctx, in.OutDir, export.Changes); err != nil {
		return out, err
	}
	return out, export.Verify(in.OutDir)
}
