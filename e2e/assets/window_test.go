package assets_test

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"studio-sidecar/backend/assets"
	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/e2e/harness"
)

func (d *desk) review(person *hubclient.Client, paths ...string) assets.Review {
	d.t.Helper()
	return harness.Do[assets.Review](d.t, person, "assets_review", assets.ReviewInput{Paths: paths})
}

func actions(review assets.Review) (actions []string) {
	for _, item := range review.Items {
		action := string(item.Choice.Action)
		if item.Problem != nil {
			action = "refused"
		}
		actions = append(actions, filepath.Base(item.Choice.Path)+" "+action)
	}
	return actions
}

func TestADropIsReviewedSentAndExported(t *testing.T) {
	d, k := deskWithKeyring(t)
	person := d.Person()
	harness.Do[any](t, person, "key_set", args{"key": secret})
	for name, content := range map[string][]byte{
		"=hero.png": picture(1), "ui/Twin.PNG": picture(1), "theme.ogg": sound(1), "broken.png": []byte("not a picture"),
		"scene.blend": {1}, ".DS_Store": {1}, "._theme.ogg": {1}, "Thumbs.db": {1}, ".git/logo.png": picture(2),
	} {
		d.write(name, content)
	}
	review := d.review(person, d.art)
	equal(t, "review", actions(review), []string{"=hero.png new", "broken.png refused", "theme.ogg new", "Twin.PNG new"})
	equal(t, "skipped", len(review.Skipped), 1)
	says(t, review.Skipped[0].Reason, "scene.blend", ".fbx or .glb")
	equal(t, "a creator is asked for", review.ChooseCreator, true)
	says(t, harness.Do[assets.Thumbnail](t, person, "assets_thumbnail", args{"path": review.Items[0].Choice.Path}).URL, "data:image/png;base64,")
	equal(t, "uploads so far", d.calls("create"), 0)

	creators := harness.Do[assets.Creators](t, person, "assets_creators", nil).Creators
	equal(t, "creators", creators, []opencloud.NamedCreator{{Creator: "user:" + owner, Name: "SimulatedDeveloper"}, {Creator: "group:" + group, Name: "Simulated Games"}})
	for i := range review.Items {
		review.Items[i].Choice.Creator = creators[1].Creator
	}
	batch := d.send(person, review)
	equal(t, "counts", batch.Counts, queue.Counts{Total: 3, Created: 2, Deduplicated: 1})
	k.notified(t, "Upload finished: 2 created, 1 already on Roblox")

	id := batch.Rows[0].Asset.AssetID
	says(t, harness.Do[assets.Export](t, person, "assets_export", args{"format": "luau"}).Text, `["ui/Twin.PNG"] = "rbxassetid://`+id+`",`)
	harness.Do[assets.Export](t, person, "assets_export", args{"format": "csv", "saveTo": filepath.Join(d.art, "ids.csv")})
	says(t, d.read("ids.csv"), "'=hero.png,'=hero,Image,"+id+",rbxassetid://"+id+",created")
	says(t, harness.Do[assets.Thumbnail](t, person, "assets_thumbnail", args{"hash": batch.Rows[0].Hash}).URL, "data:image/png")

	next := d.review(person, d.write("new.png", picture(3)), filepath.Join(d.art, "theme.ogg"))
	equal(t, "next review", actions(next), []string{"new.png new", "theme.ogg unchanged"})
	equal(t, "remembered creator", []any{next.ChooseCreator, next.Creators}, []any{false, creators[1:]})

	d.write("new.png", picture(4))
	batch = d.send(person, next)
	equal(t, "one bad file", batch.Counts, queue.Counts{Total: 2, Failed: 1, Deduplicated: 1})
	says(t, batch.Rows[0].Message, "has changed since it was checked")
}

func TestRevisedFilesAreMatchedByPathAndByName(t *testing.T) {
	d, _ := deskWithKeyring(t)
	d.setKey(secret)
	person := d.Person()
	id := d.send(person, d.review(person, d.write("hero.png", picture(1)))).Rows[0].Asset.AssetID

	review := d.review(person, d.write("Downloads/Hero (1).png", picture(2)))
	equal(t, "target", review.Items[0].Choice.AssetID, id)
	says(t, review.Items[0].Note+strings.Join(review.Items[0].Warnings, " "), "has the name of", "every live game")
	says(t, d.MustCLI("upload", "--dry-run", review.Items[0].Choice.Path), "new ")
	equal(t, "beside the original", actions(d.review(person, d.art)), []string{"Hero (1).png new", "hero.png unchanged"})
	equal(t, "verdict", d.send(person, review).Rows[0].Verdict, queue.Updated)

	onRow := harness.Do[assets.Review](t, person, "assets_review", assets.ReviewInput{Paths: []string{d.write("other.png", picture(3))}, AssetID: id})
	d.cloud.Set(args{"updatable": "Model"})
	refused := d.send(person, onRow).Rows[0]
	says(t, refused.Message, "Updating Image is not supported yet")
	equal(t, "offers", refused.Offers, []queue.Offer{queue.AsNew})
	harness.Do[any](t, person, "assets_retry", args{"offer": queue.AsNew})
	equal(t, "verdict", d.status(0).Rows[0].Verdict, queue.Created)
	equal(t, "content", d.content(id), picture(2))
}

func TestAChangedFileKeepsItsIdWhereRobloxAllowsAndSaysSoWhereNot(t *testing.T) {
	d := newDesk(t)
	rbxmx := func(name string) []byte {
		return []byte(`<roblox version="4"><Item class="Model">` + name + `</Item></roblox>`)
	}
	for name, versions := range map[string][2][]byte{
		"a.png": {picture(1), picture(2)}, "a.fbx": {model(1), model(2)}, "a.rbxmx": {rbxmx("one"), rbxmx("two")},
		"a.rbxm": {[]byte("<roblox!one"), []byte("<roblox!two")},
	} {
		id := d.uploadOne(queue.Created, d.write(name, versions[0])).Asset.AssetID
		d.uploadOne(queue.Updated, d.write(name, versions[1]))
		equal(t, name, d.content(id), versions[1])
	}
	id := d.uploadOne(queue.Created, d.write("a.ogg", sound(1))).Asset.AssetID
	says(t, d.uploadOne(queue.Created, d.write("a.ogg", sound(2))).Warnings[0], "gets a new id in place of "+id)
	d.uploadOne(queue.Created, d.write("a.png", picture(3)), "--new")
}

func TestRevisingOneOfSeveralFilesThatShareAnIdMakesANewAsset(t *testing.T) {
	d := newDesk(t)
	shared := d.upload(0, d.write("a.png", picture(1)), d.write("b.png", picture(1))).Rows[1].Asset.AssetID
	says(t, d.uploadOne(queue.Created, d.write("a.png", picture(2))).Warnings[0], "Another file uses asset "+shared)
	equal(t, "content", d.content(shared), picture(1))
	equal(t, "the last file keeps the id", d.uploadOne(queue.Updated, d.write("b.png", picture(3))).Asset.AssetID, shared)
}

func TestSomeoneElsesRevisionIsNotOverwrittenUnasked(t *testing.T) {
	d := newDesk(t)
	id := d.uploadOne(queue.Created, d.write("a.fbx", model(1))).Asset.AssetID
	other := d.teammate()
	other.uploadOne(queue.Updated, other.write("a.fbx", model(2)), "--update", id)
	says(t, d.uploadOne(queue.Failed, d.write("a.fbx", model(3))).Message, "Someone else has changed")
	equal(t, "content", d.content(id), model(2))
	run[queue.Batch](d, 0, "assets", "retry", "--overwrite")
	equal(t, "content", d.content(id), model(3))
}

func TestAlphaBleedCoversTheWholePictureAndCanBeTurnedOff(t *testing.T) {
	d := newDesk(t)
	sprite := image.NewNRGBA(image.Rect(0, 0, 64, 64))
	sprite.SetNRGBA(0, 0, color.NRGBA{R: 200, G: 100, A: 255})
	file := d.write("sprite.png", encodePNG(sprite))
	id := d.uploadOne(queue.Created, file).Asset.AssetID
	sent, err := png.Decode(bytes.NewReader(d.content(id)))
	must(t, err)
	equal(t, "the far corner", sent.At(63, 63), color.NRGBA{R: 200, G: 100})
	equal(t, "the file on disk", d.read("sprite.png"), string(encodePNG(sprite)))
	d.uploadOne(queue.Deduplicated, file)

	d.MustCLI("config", "set", "alphaBleed", "false")
	d.uploadOne(queue.Updated, file)
	equal(t, "content", d.content(id), encodePNG(sprite))
}

func TestAFileIsLabelledByItsContent(t *testing.T) {
	d := newDesk(t)
	var photo bytes.Buffer
	must(t, jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 8, 8)), nil))
	equal(t, "content", d.content(d.uploadOne(queue.Created, d.write("photo.png", photo.Bytes())).Asset.AssetID), photo.Bytes())
}

func TestTheUploadCommandAsksAndExitsHonestly(t *testing.T) {
	d := newDesk(t)
	good := d.write("a.png", picture(1))
	equal(t, "without --yes", d.CLI("upload", good).Code, 2)
	equal(t, "a missing file", d.CLI("upload", "gone.png", "--yes").Code, 2)
	says(t, d.CLI("upload", d.write("tree.obj", []byte("v 0 0 0")), "--yes").Stderr, "Export it as .fbx or .glb")
	says(t, d.MustCLI("upload", "--dry-run", good), "Nothing was sent")
	equal(t, "uploads", d.calls("create"), 0)

	mixed := d.CLI("upload", filepath.Join(d.art, "*"), "--yes")
	equal(t, "one bad file", mixed.Code, 1)
	says(t, mixed.Stdout, "created       "+d.cloud.Stats().Assets[0].AssetID, "1 created, 1 failed.")
	must(t, os.Remove(good))
	says(t, d.MustCLI("assets", "list", "A.PNG"), "1 of 1 assets")
}
