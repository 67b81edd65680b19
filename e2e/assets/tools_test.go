package assets_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"studio-sidecar/backend/assets"
	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
	"studio-sidecar/e2e/harness"
)

// search calls a tool that is not in the default list.
func search[Out any](agent *harness.Agent, name string, arguments args) Out {
	return harness.Must[Out](agent, "roblox_call_tool", args{"name": name, "arguments": arguments})
}

func TestAnAssetsWholeLifeThroughTheTools(t *testing.T) {
	for name, flags := range map[string][]string{
		"as seen live":      {"--processing", "150ms"},
		"as the guide says": {"--processing", "150ms", "--long-enums", "--done-when-pending"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, flags...)
			d.Setenv("ROBLOX_CREATOR_USER_ID", "77")
			d.allow("roblox_describe_asset")
			d.allow("roblox_rollback_asset")
			agent := d.agent()
			file := d.write("Crate.FBX", model(1))

			made := harness.Must[assets.Uploaded](agent, "roblox_upload_asset", args{"filePath": file, "description": "Wooden"})
			id := made.Asset.AssetID
			says(t, made.Message, "is a Model, not a MeshId")
			read := harness.Must[assets.AssetResult](agent, "roblox_get_asset", args{"assetId": json.Number(id)}).Asset
			equal(t, "asset", read, opencloud.Asset{
				AssetID: id, DisplayName: "Crate", Description: "Wooden", AssetType: "Model", RevisionID: "1",
				RevisionCreateTime: made.Asset.RevisionCreateTime, CreatorUserID: "77", ModerationState: "Approved", State: "Active",
			})

			update := func() []string {
				result := harness.Must[assets.Uploaded](agent, "roblox_update_asset", args{"assetId": "rbxassetid://" + id, "filePath": file})
				return []string{string(result.Verdict), result.RevisionBefore, result.RevisionAfter}
			}
			equal(t, "the same bytes", update(), []string{"deduplicated", "1", "1"})
			d.write("Crate.FBX", model(2))
			equal(t, "new bytes", update(), []string{"updated", "1", "2"})

			renamed := search[assets.AssetResult](agent, "roblox_describe_asset", args{"assetId": id, "displayName": "Box"}).Asset
			equal(t, "after renaming", []string{renamed.DisplayName, renamed.Description, renamed.RevisionID}, []string{"Box", "Wooden", "2"})
			equal(t, "revision", search[assets.AssetResult](agent, "roblox_rollback_asset", args{"assetId": id, "version": 1}).Asset.RevisionID, "3")
			equal(t, "content", d.content(id), model(1))
			equal(t, "newest version", search[opencloud.Versions](agent, "roblox_list_asset_versions", args{"assetId": id}).Versions[0].Version, "3")
			equal(t, "after a rollback", update(), []string{"updated", "3", "4"})

			says(t, agent.Fails(opencloud.CodeRefused, "roblox_archive_asset", args{"assetId": id}).Cause, "not an archivable asset type")
			equal(t, "found", search[assets.Found](agent, "roblox_find_uploads", args{"query": "crate model"}).Assets[0].DisplayName, "Box")
			equal(t, "quota", search[assets.Quotas](agent, "roblox_get_upload_quota", args{}).Quotas[0].AssetType, "Audio")
			agent.Fails(opencloud.CodeNotFound, "roblox_get_asset", args{"assetId": "5"})
		})
	}
}

func TestUpdatesAreJudgedByRevisionNotByStatus(t *testing.T) {
	d := newDesk(t, "--dedup-older")
	id := d.teammate().uploadOne(queue.Created, d.write("a.fbx", model(1))).Asset.AssetID
	file := filepath.Join(d.art, "a.fbx")
	says(t, d.uploadOne(queue.Deduplicated, file, "--update", id).Message, "stays at revision 1")
	equal(t, "updates sent", d.calls("update"), 1)
	d.uploadOne(queue.Updated, d.write("a.fbx", model(2)))
	says(t, d.uploadOne(queue.Failed, d.write("a.fbx", model(1))).Message, "unchanged", "roll back")

	d.cloud.Set(args{"omit-revision": true})
	reply := d.agent().Call("roblox_update_asset", args{"assetId": id, "filePath": d.write("a.fbx", model(3))})
	says(t, reply.Text, `"verdict":"indeterminate"`, `"assetId":"`+id)
}

func TestAnEarlierIdIsGivenOnlyWhileRobloxStillVouchesForIt(t *testing.T) {
	d := newDesk(t)
	agent := d.agent()
	upload := func(file string, more args) assets.Uploaded {
		more["filePath"] = file
		return harness.Must[assets.Uploaded](agent, "roblox_upload_asset", more)
	}
	file, copied := d.write("a.png", picture(1)), d.write("copy.png", picture(1))
	first := upload(file, args{}).Asset
	equal(t, "the type of a picture", first.AssetType, "Image")
	again := upload(copied, args{})
	equal(t, "the same bytes", []any{again.Verdict, again.Asset.AssetID}, []any{queue.Deduplicated, first.AssetID})
	equal(t, "another creator", upload(file, args{"creatorGroupId": "https://www.roblox.com/communities/2000002/x"}).Asset.CreatorGroupID, group)

	decal := upload(file, args{"assetType": "decal"})
	says(t, decal.Message, "does not work as a texture")
	d.cloud.Request(http.MethodPost, "/assets/v1/assets/"+decal.Asset.AssetID+":archive", nil)
	says(t, upload(file, args{"assetType": "Decal"}).Warning, "is archived")

	d.cloud.Request(http.MethodPost, "/control/assets/"+first.AssetID+"/reject", nil)
	second := upload(file, args{})
	says(t, second.Warning, "moderation rejected it")
	d.teammate().uploadOne(queue.Updated, d.write("b.png", picture(2)), "--update", second.Asset.AssetID)
	says(t, upload(file, args{}).Warning, "has been revised")
	equal(t, "assets", len(d.cloud.Stats().Assets), 6)

	d.cloud.Faults(args{"endpoint": "get", "times": -1, "status": 503})
	agent.Fails(opencloud.CodeFailing, "roblox_upload_asset", args{"filePath": file})
	equal(t, "assets after a read that failed", len(d.cloud.Stats().Assets), 6)
}

func TestAgentsUploadOnlyFromAllowedFolders(t *testing.T) {
	d := newDesk(t)
	outside := filepath.Join(d.Home, "game", "my art private", "secret.png")
	must(t, os.MkdirAll(filepath.Dir(outside), 0o755))
	must(t, os.WriteFile(outside, picture(9), 0o644))
	must(t, os.Symlink(outside, filepath.Join(d.art, "link.png")))
	must(t, os.Symlink(filepath.Dir(outside), filepath.Join(d.art, "linked")))
	must(t, os.Link(outside, filepath.Join(d.art, "hard.png")))
	must(t, os.Symlink(d.write("real.png", picture(1)), filepath.Join(d.art, "inner.png")))

	agent := d.agent()
	for _, name := range []string{"link.png", "linked/secret.png", "hard.png", "../my art private/secret.png"} {
		refusal := agent.Fails("upload_folder", "roblox_upload_asset", args{"filePath": d.art + "/" + name})
		equal(t, "outcome", refusal.Outcome, problem.Refused)
	}
	agent.Fails("unknown_tool", "roblox_call_tool", args{"name": "assets_upload", "arguments": args{"paths": []string{outside}}})
	equal(t, "uploads", d.calls("create"), 0)
	harness.Must[assets.Uploaded](agent, "roblox_upload_asset", args{"filePath": "game/my art/inner.png"})

	d.Setenv("ROBLOX_UPLOAD_ROOT", "")
	says(t, d.Agent().Fails("upload_folder", "roblox_upload_asset", args{"filePath": filepath.Join(d.art, "real.png")}).Cause, "No folder is allowed")
	d.uploadOne(queue.Created, outside)
	d.MustCLI("config", "set", "uploadRoots", d.art, "--yes")
	harness.Must[assets.Uploaded](d.Agent(), "roblox_upload_asset", args{"filePath": filepath.Join(d.art, "real.png")})
}

func TestOnlyTheBytesThatWereApprovedAreSent(t *testing.T) {
	d := newDesk(t)
	d.Person()
	file, agent := d.write("a.png", picture(1)), d.Agent()
	answer := func(choice gate.Choice, meanwhile func()) harness.Reply {
		replies := make(chan harness.Reply)
		go func() {
			reply, _ := agent.Try(t.Context(), "roblox_upload_asset", args{"filePath": file})
			replies <- reply
		}()
		says(t, d.answer(choice, meanwhile), "SimulatedDeveloper (user 1000001)", `New Image "a"`, file)
		return <-replies
	}
	equal(t, "denied", answer(gate.Deny, func() {}).Problem().Outcome, problem.Refused)
	equal(t, "swapped", answer(gate.Allow, func() { d.write("a.png", picture(2)) }).Problem().Code, "file_changed")
	equal(t, "uploads", d.calls("create"), 0)
	equal(t, "error", answer(gate.Allow, func() {}).IsError, false)
	equal(t, "content", d.content(d.cloud.Stats().Assets[0].AssetID), picture(2))
}

func TestOnlyThePersonApprovesAPrice(t *testing.T) {
	d := newDesk(t)
	video := d.write("intro.mp4", []byte("\x00\x00\x00\x18ftypmp42"))
	says(t, d.agent().Fails(opencloud.CodePrice, "roblox_upload_asset", args{"filePath": video}).Cause, "2000 Robux")
	d.uploadOne(queue.Failed, video)
	equal(t, "assets", len(d.cloud.Stats().Assets), 0)
	d.uploadOne(queue.Created, video, "--max-price", "2000")
}

func TestAnAgentsFailedUploadIsNotSentLater(t *testing.T) {
	d := newDesk(t, "--user-moderated")
	d.agent().Fails(opencloud.CodeModerated, "roblox_upload_asset", args{"filePath": d.write("a.png", picture(1))})
	d.cloud.Set(args{"user-moderated": false})
	says(t, d.CLI("assets", "retry", "--yes").Stderr, "No upload")
}

func TestANameAndADescriptionChangeInOneMaskedRequest(t *testing.T) {
	d := newDesk(t)
	id := d.uploadOne(queue.Created, d.write("a.ogg", sound(1)), "--description", "Old").Asset.AssetID
	asset := run[assets.AssetResult](d, 0, "assets", "describe", id, "--name", "Theme", "--description", "").Asset
	equal(t, "asset and requests", []any{asset.DisplayName, asset.Description, d.calls("update")}, []any{"Theme", "", 1})
}

func TestNamesAreCutBetweenCharacters(t *testing.T) {
	d := newDesk(t)
	equal(t, "name", d.uploadOne(queue.Created, d.write(strings.Repeat("é", 60)+".png", picture(1))).Asset.DisplayName, strings.Repeat("é", 50))
	d.cloud.Set(args{"name-limit-bytes": true})
	equal(t, "name", d.uploadOne(queue.Created, d.write(strings.Repeat("樹", 30)+".png", picture(2))).Asset.DisplayName, strings.Repeat("樹", 16))
}
