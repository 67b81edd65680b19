package edit

import (
	"context"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/change"
	"studio-sidecar/backend/fileswap"
	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/rojo"
)

// fileEdit is an edit of a script that Rojo makes, or is to make, from a file.
type fileEdit struct {
	Script
	owner ownership.Owner
	// inStudio is the script as Studio has it, which need not be as the file does.
	inStudio rewrite
	// sum is the file's SHA-256, and empty for a new one.
	sum string
}

// fileEdits returns the edits if they are to files, and nil if they are Studio's.
func (s *Service) fileEdits(call *catalog.Call, index *paths.Index, wanted []Script) (edits []fileEdit, _ error) {
	owners := s.Files.Projects.Owners(call.Caller, call.Studio)
	if len(owners) == 0 {
		return nil, nil
	}
	studioOwned := ""
	for _, script := range wanted {
		path, err := paths.Parse(script.Path)
		if err != nil {
			return nil, err
		}
		edit := fileEdit{Script: script, owner: owners.Instance(path.Names())}
		if edit.owner.Class == ownership.Studio {
			studioOwned = path.String()
			continue
		}
		if err := s.locateFile(&edit, owners, index, path); err != nil {
			return nil, err
		}
		edits = append(edits, edit)
	}
	if len(edits) > 0 && studioOwned != "" {
		return nil, problem.Refuse("mixed_owners", "%s is changed in its file, %s, and %s in Studio. Those cannot be one step, so nothing was written.",
			edits[0].inStudio.path, edits[0].owner.File, studioOwned).WithFix("Make one call for the scripts that Rojo owns, and one for the others.")
	}
	return edits, nil
}

func (s *Service) locateFile(edit *fileEdit, owners ownership.Place, index *paths.Index, path paths.Path) (err error) {
	plain := paths.OfNames(path.Names())
	edit.inStudio, err = s.locate(index, Script{Path: edit.Path})
	missing := problem.Has(err, paths.CodeNotFound)
	if missing {
		edit.inStudio = rewrite{path: path.String()}
		if created, possible := owners.NewScript(path.Names(), edit.ClassName); possible && edit.ExpectedHash == "" {
			edit.owner = created
			return nil
		}
	}
	switch {
	case missing && edit.ClassName == "" && edit.owner.Class == ownership.Ambiguous, err != nil && !missing:
		return err
	case edit.owner.Class != ownership.Rojo || !edit.owner.HasSource():
		return edit.owner.Refusal(edit.inStudio.path)
	case edit.inStudio.path != plain.String():
		edit.owner.Class, edit.owner.Reason = ownership.Ambiguous, "Rojo makes only one of these twins, from "+edit.owner.File+". Change that with roblox_files."
		return edit.owner.Refusal(edit.inStudio.path)
	case edit.ClassName != "" && edit.ClassName != edit.owner.Node.Class:
		return problem.Refuse("name_taken", "%s makes %s, a %s.", edit.owner.File, plain, edit.owner.Node.Class).WithFix("Leave className out to edit it.")
	default:
		return nil
	}
}

// rewrite applies the edit to the file's text.
func (e *fileEdit) rewrite() (r rewrite, err error) {
	r = rewrite{path: e.inStudio.path, name: e.owner.File, className: e.ClassName}
	if e.owner.HasSource() {
		content, err := os.ReadFile(e.owner.Node.Origin)
		if err != nil {
			return r, err
		}
		if !utf8.Valid(content) {
			return r, problem.Refuse("bad_text", "%s is not UTF-8, so Rojo cannot read it.", e.owner.File).WithFix("Save it as UTF-8.")
		}
		r.before, r.onDisk, e.sum = rojo.SourceOf(content), true, fileswap.Sum(content)
	}
	script := e.Script
	namesFile := e.sum != "" && strings.EqualFold(strings.TrimSpace(script.ExpectedHash), e.sum)
	if namesFile {
		script.ExpectedHash = ""
	}
	// Line numbers and whole texts were made from what was read, which is Studio's text unless a hash says otherwise.
	fromReading := script.Source != nil || slices.ContainsFunc(script.Edits, func(edit Edit) bool { return edit.Old == "" })
	r.after, err = script.applyTo(r.before)
	if e.differs(r) && (problem.Has(err, "stale_hash") || fromReading && e.ExpectedHash == "") {
		return r, problem.Refuse("out_of_sync", "Nothing was written, because %s is not what Studio has for %s.", e.owner.File, r.path).
			WithFix("Let Rojo sync it. Or read the file and pass its sha256 as expectedHash, or edit with old and new alone.")
	}
	if err != nil {
		failure := *problem.From(err)
		failure.Cause = "Nothing was written. In " + e.owner.File + ", " + failure.Cause
		return r, &failure
	}
	r.after = rojo.SourceOf([]byte(r.after))
	return r, nil
}

func (e *fileEdit) differs(r rewrite) bool {
	return r.onDisk && (e.inStudio.route == "" || e.inStudio.before != r.before)
}

func (s *Service) planOnDisk(ctx context.Context, call *catalog.Call, in Input, edits []fileEdit) (planned catalog.Plan[Output], err error) {
	transaction := s.Files.Begin(call, edits[0].owner.Project, in.Label)
	rewrites, described := make([]rewrite, len(edits)), &change.Plan{Paths: map[int]string{}}
	for i := range edits {
		edit := &edits[i]
		if rewrites[i], err = edit.rewrite(); err != nil {
			return planned, err
		}
		if err := transaction.Write(edit.owner.File, rewrites[i].after, edit.sum); err != nil {
			return planned, err
		}
		described.Paths[i+1] = rewrites[i].path
		if edit.differs(rewrites[i]) {
			described.Notes = append(described.Notes, edit.owner.File+" already differed from Studio. The edit is to the file, which Rojo puts in place of Studio's text.")
		}
	}
	notes, err := s.checkSyntax(ctx, call, edits, rewrites)
	if err != nil {
		return planned, err
	}
	described.Notes = append(described.Notes, notes...)
	out := report(rewrites, described)
	for i, edit := range edits {
		out.Scripts[i].File = edit.owner.File
	}
	changes := slices.ContainsFunc(rewrites, func(r rewrite) bool { return r.status() != statusUnchanged })
	if out.DryRun = in.DryRun; in.DryRun || !changes {
		return catalog.Plan[Output]{Effect: catalog.Read, Run: func(context.Context) (Output, error) { return out, nil }}, nil
	}
	swap := transaction.Plan()
	planned.Preview, planned.Run = swap.Preview, func(ctx context.Context) (Output, error) {
		done, err := swap.Run(ctx)
		out.CheckpointID, out.Sync = done.CheckpointID, done.Sync
		return out, err
	}
	return planned, nil
}

// checkSyntax has Studio rehearse the edits, which compiles them and changes nothing.
// A script that Studio lacks, and whose folder it may lack too, is rehearsed elsewhere under its file's name.
func (s *Service) checkSyntax(ctx context.Context, call *catalog.Call, edits []fileEdit, rewrites []rewrite) (notes []string, _ error) {
	var rehearsed []rewrite
	var realNames []string
	for i, edit := range edits {
		r := edit.inStudio
		if r.after = rewrites[i].after; r.route == "" {
			r.parent, r.name, r.className = paths.Path{{Name: "ServerStorage"}}, edit.owner.File, "ModuleScript"
			realNames = append(realNames, append(r.parent, paths.Segment{Name: r.name}).String(), r.name)
		}
		rehearsed = append(rehearsed, r)
	}
	rename := strings.NewReplacer(realNames...).Replace
	plan, err := s.planInStudio(ctx, call, rehearsed)
	switch {
	case problem.Has(err, "syntax_error"):
		failure := *problem.From(err)
		failure.Cause = rename(failure.Cause)
		return nil, &failure
	case err != nil:
		return []string{"The syntax was not checked. " + rename(problem.From(err).Cause)}, nil
	}
	for _, note := range plan.Notes {
		if strings.Contains(strings.ToLower(note), "syntax") {
			notes = append(notes, rename(note))
		}
	}
	return notes, nil
}
