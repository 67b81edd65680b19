package editing_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"studio-sidecar/backend/reference"
	"studio-sidecar/e2e/harness"
)

func TestTheReferenceIsCachedAndWorksOffline(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.Kindest)
	cloud := w.StartCloud()
	d := &desk{t: t, agent: w.Agent()}
	lookUp := func(given args) string { return d.agent.Call("roblox_class_info", given).Text }
	mesh := lookUp(args{"className": "meshpart"})
	d.contains(mesh, "MeshId: ContentId [write: NotAccessibleSecurity]", "Material: Enum.Material", "CanSetNetworkOwnership(): bool, string",
		"event Touched(otherPart: BasePart)", "GetDebugId(scopeLength: int): string [NotBrowsable, PluginSecurity]")
	d.equal("deprecated members are shown unasked", strings.Contains(mesh, "Remove"), false)
	d.contains(lookUp(args{"className": "Part", "member": "remove"}), "use Destroy")
	d.contains(lookUp(args{"className": "Material"}), "Neon = 288")
	d.contains(lookUp(args{"className": "Prat"}), "The nearest are Part")

	first := harness.Must[reference.Page](d.agent, "roblox_docs", args{"page": "Part"})
	rest := harness.Must[reference.Page](d.agent, "roblox_docs", args{"page": first.URL + "#summary", "offset": first.NextOffset})
	d.equal("the page", strings.Count(first.Markdown+rest.Markdown, "é"), 1500)
	d.contains(d.agent.Call("roblox_docs", args{"page": "datatypes/CFrame"}).Text, "# Datatype: CFrame")
	d.agent.Fails("no_such_page", "roblox_docs", args{"page": "Prat"})
	d.agent.Fails("bad_arguments", "roblox_docs", args{"page": "../v1/users/1"})

	cloud.Kill()
	cached, _ := filepath.Glob(w.State.Path("reference", "*"))
	for _, file := range cached {
		harness.Check(t, os.Chtimes(file, time.Time{}, time.Now().Add(-48*time.Hour)))
	}
	d.contains(lookUp(args{"className": "Part"}), "Touched", "this is the copy of")
	d.contains(d.agent.Call("roblox_docs", args{"page": "Part"}).Text, "# Class: Part", "this is the copy of")
}

func TestTheCommands(t *testing.T) {
	t.Parallel()
	d := open(t, harness.Kindest)
	run := func(words ...string) string { return d.world.MustCLI(append(words, "--place", "7007")...) }
	d.contains(run("search", "wallet.add"), "game.ServerScriptService.Wallet:")
	d.contains(run("inspect", "Workspace/Map/Lava"), "(Part)", `"Damage":25`)
	before := d.dump()
	d.luau(`game.ServerScriptService.Shop.Source = "-- gone"`)
	d.contains(run("history"), "test-agent: Changed Shop")
	d.contains(run("history", "show"), "+-- gone")
	d.contains(run("undo"), "Restored.")
	d.is(before, "after undo")
}
