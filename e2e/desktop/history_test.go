package desktop_test

import (
	"testing"

	"studio-sidecar/e2e/desktop/gui"
	"studio-sidecar/e2e/harness"
)

const (
	countScripts = `local count = 0
		for _, name in {"Workspace", "ReplicatedStorage", "ServerScriptService", "StarterGui", "StarterPlayer"} do
			for _, instance in game[name]:GetDescendants() do
				if instance:IsA("LuaSourceContainer") then count += 1 if destroy then instance:Destroy() end end
			end
		end return count`
	historyPlace = 7007
)

func runLuau(agent *harness.Agent, code string) {
	harness.Must[struct{}](agent, "roblox_luau_safe", harness.Args{"placeId": historyPlace, "code": code})
}

func studioHas(t *testing.T, studio *harness.Studio, code, want string) {
	t.Helper()
	harness.Eventually(t, code+" gives "+want, func() bool { return studio.Luau(code) == want })
}

func TestDestroyedScriptsAreUndoneFromTheWindowAfterARestart(t *testing.T) {
	for _, preset := range harness.Presets {
		t.Run(preset, func(t *testing.T) {
			w, studio, agent := harness.Ready(t, preset, historyPlace, "--game", "demo")
			runLuau(agent, `game.ServerScriptService.Shop.Source = "print('closed')" workspace.Baseplate:Destroy()`)
			runLuau(agent, "local destroy = true "+countScripts)
			studioHas(t, studio, countScripts, "0")
			w.StartHub().Kill()
			w.Agent().Await(studio)

			page := gui.OpenPage(w, "history")
			page.Click("Undo Deleted 8 scripts")
			page.See("Undone, with")
			studioHas(t, studio, countScripts, "8")
			if preset != harness.Kindest {
				return
			}
			page.Check("history")

			studio.Luau(`game.ServerScriptService.Shop.Source = "-- mine"`)
			page.Click("Details of Changed Shop, removed 1 instance")
			page.See("print('closed')")
			page.Check("history-step")
			page.Click("Undo this step")
			page.See("Shop has changed since")
			page.Click("Overwrite and undo")
			page.See("cannot bring back: Part Baseplate")
			studioHas(t, studio, `return #game.ServerScriptService.Shop.Source > 100`, "true")
		})
	}
}

func TestTheTrayUndoesTheLastStep(t *testing.T) {
	// While a tray runs, loosening the profile would wait for a card.
	w := harness.New(t, harness.Kindest).Autonomous()
	w.StartHub().Kill()
	desktop := gui.StartDesktop(t, w)
	w.Broker()
	studio := w.Studio(historyPlace, "--game", "demo", "--name", "Coin Rush")
	agent := w.Agent()
	agent.Await(studio)
	runLuau(agent, "game.ServerScriptService.Shop:Destroy()")
	desktop.ClickTray("Undo test-agent in Coin Rush: Deleted Shop")
	desktop.Notified("Undone: Deleted Shop")
	studioHas(t, studio, countScripts, "8")
}
