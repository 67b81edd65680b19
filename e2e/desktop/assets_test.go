package desktop_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"studio-sidecar/backend/apikey"
	"studio-sidecar/backend/assets"
	"studio-sidecar/e2e/desktop/gui"
	"studio-sidecar/e2e/harness"
)

const cloudKey = "a-key-typed-into-the-window"

func writeArt(t *testing.T, w *harness.World, name string, shade uint8) string {
	t.Helper()
	picture := image.NewNRGBA(image.Rect(0, 0, 32, 32))
	for i := range 32 * 32 {
		picture.Set(i%32, i/32, color.NRGBA{shade, uint8(i % 32 * 8), uint8(i / 32 * 8), 255})
	}
	var encoded bytes.Buffer
	path := filepath.Join(w.Home, "art", name)
	if err := errors.Join(png.Encode(&encoded, picture), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, encoded.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAFileDroppedOnTheRealWindowIsUploadedWithTheKeychainsKey(t *testing.T) {
	w := harness.New(t, harness.Kindest)
	w.AutoStart = true
	desktop := gui.StartDesktop(t, w)
	w.StartCloud()
	desktop.Launch("--screen", "assets")
	window := desktop.Window()
	window.Click("Paste the key")
	window.Type(cloudKey)
	window.Press("Return")
	window.See("Key saved")
	var key apikey.Status
	if err := json.Unmarshal([]byte(w.MustCLI("key", "status", "--json")), &key); err != nil || key.Source != "keychain" {
		t.Fatalf("%+v %v", key, err)
	}

	for shade, verdict := range []string{"1 created", "1 updated"} {
		window.Drop("Drop to upload", writeArt(t, w, "héro 1.png", uint8(shade)))
		window.Click("Send 1 file as " + key.Owner.Name)
		window.See(verdict)
		desktop.TrayShows(verdict)
	}
	window.Screenshot("window-assets")
}

func TestAssetsScreen(t *testing.T) {
	w := harness.New(t, harness.Kindest)
	gui.StartDesktop(t, w)
	w.StartCloud()
	page, person := gui.OpenPage(w, "assets"), w.Person()
	page.See("create an API key")
	page.Check("assets-no-key")
	page.Fill("Paste the key", "an-invalid-key")
	page.Click("Save key")
	page.Fill("Paste the key", "  "+cloudKey+" ")
	page.Click("Save key")
	page.SeeNo("create an API key")

	t.Log("a folder is reviewed, changed and sent")
	for shade, name := range []string{"coin.png", "sign.PNG", ".DS_Store", "tree.obj"} {
		writeArt(t, w, name, uint8(shade*80))
	}
	page.Drop(filepath.Join(w.Home, "art"))
	page.See("Skipped tree.obj")
	page.Step("assets", "renameAndMakeDecals", "sign.PNG", "<b>Sign")
	page.Step("assets", "chooseGroup", "https://www.roblox.com/communities/2000002/Makers")
	page.See("(group)")
	page.Check("assets-review")
	page.Step("assets", "send", `Send 2 files as .*\(group\)`)
	page.See("2 created")
	sign := harness.Do[assets.Found](t, person, "roblox_find_uploads", harness.Args{"query": "Sign"}).Assets[0]
	if sign.DisplayName != "<b>Sign" || sign.AssetType != "Decal" || sign.CreatorGroupID != "2000002" {
		t.Errorf("uploaded %+v", sign)
	}
	exported := filepath.Join(w.Home, "ids.luau")
	page.WillPick(exported)
	page.Click("Export Luau")
	page.See("Saved to")
	if ids, _ := os.ReadFile(exported); !strings.Contains(string(ids), "rbxassetid://"+sign.AssetID) {
		t.Errorf("exported %s", ids)
	}
	page.Check("assets-sent")

	t.Log("a drop on a row updates that asset, which can be rolled back")
	page.Step("assets", "aimAtLibraryRow", "coin")
	page.Drop(writeArt(t, w, "other/shiny.png", 7))
	page.See("1 update will change every live game")
	page.Step("assets", "send", "Send 1 file")
	page.See("1 updated")
	page.Step("assets", "clickInLibrary", "Versions of coin")
	page.Click("Roll back to 1")
	page.See("Version 3")
	page.Click("Close")

	t.Log("an update that Roblox refuses is offered as a new asset")
	page.Step("assets", "aimAtLibraryRow", "<b>Sign")
	page.Drop(writeArt(t, w, "other/sign2.png", 9))
	page.Step("assets", "send", "Send 1 file")
	page.Click("Upload as new")
	page.See("1 created")

	t.Log("the tray's Upload files opens the picker, each time")
	for shade, name := range []string{"first.png", "second.png"} {
		page.WillPick(writeArt(t, w, "picked/"+name, uint8(20+shade)))
		page.Emit("navigate", "assets:pick")
		page.See(name)
		page.Click("Cancel")
	}

	t.Log("a folder is synced")
	page.WillPick(filepath.Dir(writeArt(t, w, "synced/gem.png", 11)))
	page.Click("Sync a folder")
	page.See("gem.png")
	page.Check("assets-sync")
	page.Click("Sync and keep watching")
	page.See("Watching")
	harness.Eventually(t, "the synced file is uploaded", func() bool {
		return harness.Do[assets.Found](t, person, "roblox_find_uploads", harness.Args{"query": "gem"}).Total == 1
	})
}
