package places_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/rawluau"
	"studio-sidecar/e2e/harness"
)

func TestEveryKindOfValueComesBack(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		_, _, agent := harness.Ready(t, preset, placeID, "--game", "demo")
		for code, want := range map[string]string{
			`return "as \"it\" is\r\n"`:                "as \"it\" is\r\n",
			`local x = 1`:                              "nil",
			`return nil`:                               "null",
			`return 1, nil, "two", false`:              `[1,null,"two",false]`,
			`return {10, 20, {}}`:                      `[10,20,[]]`,
			`return {b = 1, a = {true}}`:               `{"a":[true],"b":1}`,
			`return {1, x = 2}`:                        `{"$type":"table","entries":[[1,1],["x",2]]}`,
			`return {[5] = "a"}`:                       `{"$type":"table","entries":[[5,"a"]]}`,
			`return {["$type"] = "cycle"}`:             `{"$type":"table","entries":[["$type","cycle"]]}`,
			`local t = {} t.me = t return t`:           `{"me":{"$type":"cycle"}}`,
			`local t = {1} return {t, t}`:              `[[1],[1]]`,
			`return "\xff\0"`:                          `{"$type":"bytes","base64":"/wA="}`,
			`return buffer.fromstring("ab")`:           `{"$type":"buffer","base64":"YWI="}`,
			`return 2^53, 0.1, -1/0`:                   `[9007199254740992,0.1,{"$type":"number","value":"-inf"}]`,
			`return Vector3.new(0.1, 10, -2)`:          `{"$type":"Vector3","value":[0.1,10,-2]}`,
			`return UDim2.new(0.5, 20, 1, 0)`:          `{"$type":"UDim2","value":[0.5,20,1,0]}`,
			`return CFrame.new(1, 2, 3)`:               `{"$type":"CFrame","value":[1,2,3,1,0,0,0,1,0,0,0,1]}`,
			`return Color3.new(1, 0, 0)`:               `{"$type":"Color3","value":[1,0,0]}`,
			`return Enum.Material.Neon`:                `{"$type":"EnumItem","enum":"Material","name":"Neon"}`,
			`return BrickColor.new("Bright red")`:      `{"$type":"BrickColor","value":"Bright red"}`,
			`return workspace`:                         `{"$type":"Instance","path":"game.Workspace"}`,
			`task.wait(0.05) return "yielded"`:         "yielded",
			"return 7 -- a last comment":               "7",
			"--!strict\nlocal n: number = 8\nreturn n": "8",
		} {
			out := run(agent, code)
			equal(t, code, out.Result, want)
			equal(t, code+" is ok and complete", out.OK && out.Complete, true)
		}
	})
}

func TestPrintsAndErrorsKeepTheirOrderAndLines(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		_, studio, agent := harness.Ready(t, preset, placeID)
		out := run(agent, "print('a', 1, nil, {2})\r\nwarn('b')\nworkspace:SetAttribute('Before', true)\nerror('boom')\nprint('never')")
		output, _ := json.Marshal(out.Output)
		equal(t, "output", string(output), `[{"level":"print","text":"a 1 nil [2]"},{"level":"warn","text":"b"}]`)
		equal(t, "error", fmt.Sprint(out.OK, " ", out.ErrorLine, " ", out.Result), "false 4 code:4: boom")
		equal(t, "the change before the error", studio.Luau("return workspace:GetAttribute('Before')"), "true")

		out = run(agent, "local function fail()\n\terror({why = 'x'})\nend\nfail()")
		equal(t, "a table as the error", fmt.Sprint(out.ErrorLine, " ", out.Result), `2 {"why":"x"}`)
		equal(t, "an engine error's line", run(agent, "\n\nreturn workspace.Missing").ErrorLine, 3)

		out = run(agent, "workspace:SetAttribute('Ran', true)\nlocal = 1")
		equal(t, "a syntax error", fmt.Sprint(out.OK, " ", studio.Luau("return workspace:GetAttribute('Ran')")), "false nil")
		if !strings.Contains(out.Result, "Without loadstring") {
			equal(t, "its line", out.ErrorLine, 2)
		}
	})
}

func TestAnyBytesSurviveTheRoundTrip(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		_, _, agent := harness.Ready(t, preset, placeID)
		random := rand.New(rand.NewPCG(1, 2))
		for range 40 {
			text := awkward(random, random.IntN(1+random.IntN(60)))
			want := text
			if !utf8.ValidString(text) {
				want = `{"$type":"bytes","base64":"` + base64.StdEncoding.EncodeToString([]byte(text)) + `"}`
			}
			out := harness.Must[rawluau.Output](agent, "roblox_luau_safe", args{
				"placeId": placeID, "chunkBytes": 1 + random.IntN(600), "code": fmt.Sprintf("local s = %s print(s) return s", luau.Literal(text)),
			})
			var printed luau.Text
			if err := json.Unmarshal(out.Output[0].Text, &printed); err != nil {
				t.Fatal(err)
			}
			equal(t, "returned", out.Result, want)
			equal(t, "printed", string(printed), text)
		}
	})
}

func TestAKnownPlaceTakesOneCall(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		w, studio, agent := harness.Ready(t, preset, placeID, "--game", "demo")
		run(agent, "return 1")
		equal(t, "calls", studio.LuauCalls(func() { equal(t, "has a restore point", run(agent, "return 2").CheckpointID != "", true) }), 1)

		// The digest is checked in that call: a changed script stops the code until the mirror has it, and it then runs once.
		studio.Luau("Instance.new('Script', workspace).Source = 'print(1)'")
		count := "workspace:SetAttribute('N', (workspace:GetAttribute('N') or 0) + 1) return workspace:GetAttribute('N')"
		equal(t, "calls after a change", studio.LuauCalls(func() { equal(t, "runs", run(agent, count).Result, "1") }), 2)

		w.StartHub().Kill()
		w.StartHub()
		agent.Await(studio)
		if calls := studio.LuauCalls(func() { run(agent, "return 3") }); calls > 2 {
			t.Errorf("the mirror did not outlive the hub: %d calls", calls)
		}
	})
}

func TestAWriteWhoseReplyIsLostIsNotSentAgain(t *testing.T) {
	t.Parallel()
	for _, fault := range []string{"drop-reply", "garble-reply", "corrupt-reply", "detach-mid-call"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			_, studio, agent := harness.Ready(t, harness.Kindest, placeID)
			run(agent, "workspace:SetAttribute('N', 0)")
			studio.Post("/set?call-timeout=2s")
			studio.Post("/fault?kind=" + fault)
			reply := agent.Call("roblox_luau_safe", args{"placeId": placeID, "code": "workspace:SetAttribute('N', workspace:GetAttribute('N') + 1)"})
			equal(t, "outcome", reply.Problem().Outcome, problem.Indeterminate)
			studio.Post("/set?call-timeout=2m")
			agent.Await(studio)
			equal(t, "a probe precedes the next write", studio.LuauCalls(func() {
				equal(t, "times run", run(agent, "return workspace:GetAttribute('N')").Result, "1")
			}), 2)
		})
	}
}

func TestLuauDuringAPlaytest(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		_, studio, agent := harness.Ready(t, preset, 0, "--file", "/places/Obby.rbxl")
		in := func(dataModel, code string) args {
			return args{"studioId": studio.ID, "dataModel": dataModel, "code": code}
		}
		agent.Fails("not_playing", "roblox_luau_safe", in("Server", "return 1"))
		studio.Post("/play")
		for dataModel, isServer := range map[string]string{"Server": "true", "Client": "false"} {
			out := harness.Must[rawluau.Output](agent, "roblox_luau_safe", in(dataModel, "return game:GetService('RunService'):IsServer()"))
			equal(t, dataModel, out.Result, isServer)
			equal(t, "no restore point, and it says so", out.CheckpointID == "" && strings.Contains(out.Note, "end with the playtest"), true)
		}
		equal(t, "line", harness.Must[rawluau.Output](agent, "roblox_luau_safe", in("Server", "\nerror('x')")).Result, "code:2: x")
		equal(t, "Edit", agent.Fails("playing", "roblox_luau_safe", in("Edit", "return 1")).Outcome, problem.Refused)
		harness.Must[args](agent, "roblox_place_guard", args{"studioId": studio.ID})
		studio.Post("/stop")
		equal(t, "Edit afterwards", harness.Must[rawluau.Output](agent, "roblox_luau_safe", in("Edit", "return 1")).Result, "1")
	})
}
