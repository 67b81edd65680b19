package queue

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
)

const codeConflict = "asset_changed"

// judgeRevisions goes by the revision alone: Roblox answers 200 even when it has ignored the file.
func judgeRevisions(before string, after opencloud.Asset) (Verdict, string) {
	from, errFrom := strconv.ParseUint(before, 10, 64)
	to, errTo := strconv.ParseUint(after.RevisionID, 10, 64)
	switch {
	case before == "" || after.RevisionID == "" || (errFrom == nil && errTo == nil && to < from):
		return Indeterminate, fmt.Sprintf("Roblox accepted the file, but its revisions do not show whether asset %s changed.", after.AssetID)
	case before == after.RevisionID:
		return Deduplicated, fmt.Sprintf("Roblox already had this content, so asset %s stays at revision %s.", after.AssetID, before)
	default:
		return Updated, fmt.Sprintf("Asset %s went from revision %s to %s; an open Studio may still show the old content.", after.AssetID, before, after.RevisionID)
	}
}

func (r *Row) warn(warning string, args ...any) {
	if text := fmt.Sprintf(warning, args...); !slices.Contains(r.Warnings, text) {
		r.Warnings = append(slices.Clip(r.Warnings), text)
	}
}

func (r *Row) succeed(verdict Verdict, asset opencloud.Asset, message string) {
	r.State, r.Verdict, r.Asset, r.Message, r.Problem, r.Offers = Done, verdict, &asset, message, nil, nil
	switch {
	case r.AssetType == assetfile.Model && r.ContentType != "model/x-rbxm":
		r.Message += " The id is a Model, not a MeshId: insert it to get its MeshParts."
	case r.AssetType == assetfile.Decal:
		r.Message += " A Decal's id does not work as a texture; an Image's does."
	}
}

func (r *Row) hold(why *problem.Problem) {
	r.State, r.Problem, r.Message, r.Offers = Held, why, why.Error(), []Offer{Resume, CurrentKey}
}

// release makes the row ready for a worker.
func (r *Row) release() {
	r.State, r.Verdict, r.Problem, r.Message, r.Offers = Queued, "", nil, "", nil
	if r.OperationID() != "" {
		r.State = Processing
	}
}

// fail gives the row the verdict that an error amounts to, and says what the person can do next.
func (r *Row) fail(err error) {
	why := problem.From(err)
	r.State, r.Verdict, r.Offers = Done, Failed, r.remedies(why)
	if why.Outcome == problem.Indeterminate {
		r.Verdict = Indeterminate
		why, r.Offers = r.unknown(why)
	}
	r.Problem, r.Message = why, why.Error()
}

func (r *Row) remedies(why *problem.Problem) []Offer {
	switch why.Code {
	case "bad_file", "file_changed", "superseded", "upload_folder", assetfile.CodeUnsupported, opencloud.CodePrice:
		return nil
	case opencloud.CodeNameFiltered:
		return []Offer{NeutralName}
	case codeConflict:
		return []Offer{Overwrite, AsNew}
	case opencloud.CodeNoUpdates:
		return []Offer{AsNew}
	}
	switch {
	case r.Hash == "" || r.Action == "":
		return nil
	case r.Action == Update:
		return []Offer{Again, AsNew}
	default:
		return []Offer{Again}
	}
}

func (r *Row) unknown(why *problem.Problem) (*problem.Problem, []Offer) {
	switch {
	case r.Asset != nil && r.Action != Update:
		return why, nil
	case r.Action == Update:
		return why.WithFix("Check the asset's versions. Sending the update again makes no second asset."), []Offer{Again}
	case r.OperationID() != "":
		return why.WithFix("Operation %s is still followed, and the asset may yet appear; only the person can have it sent again.", r.OperationID()), []Offer{Resend}
	default:
		return why.WithFix("The asset may exist: look for %q at create.roblox.com/dashboard/creations. Only the person can have it sent again.", r.Name), []Offer{Resend}
	}
}

func (r *Row) neutralName() string { return strings.ToLower(r.AssetType) }

func (r *Row) useNeutralName() {
	r.warn("Roblox's text filter refused %q, so it is named %q.", r.Name, r.neutralName())
	r.Name, r.Description = r.neutralName(), ""
}

// mendName changes a name that Roblox refused, where that loses nothing that anyone typed. It reports whether it did.
func (r *Row) mendName(refusal error) bool {
	derived := r.Name == assetfile.DefaultName(r.Path) && r.Description == ""
	switch shorter := assetfile.FitNameBytes(r.Name); {
	case problem.Has(refusal, opencloud.CodeNameFiltered) && derived && r.Name != r.neutralName():
		r.useNeutralName()
	case problem.Has(refusal, opencloud.CodeNameLength) && shorter != r.Name:
		r.warn("Roblox found the name too long, so it was cut to %q.", shorter)
		r.Name = shorter
	default:
		return false
	}
	return true
}
