package main

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"
)

func TestRequestBeforeInitializeEndsTheStub(t *testing.T) {
	cmd := command(t, os.Args[0], "mcp", "--port", freePort())
	cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"server/discover"}` + "\n")
	output, err := cmd.CombinedOutput()
	if err == nil {
		t.Error("the stub exited cleanly")
	}
	expect(t, "its last words", string(output), "…expect initialized request, but received: ")
}

func TestWarmUpHidesStudios(t *testing.T) {
	port := freePort()
	broker, studio := startStub(t, port), startStudio(t, port)
	broker.awaitListed(studio)
	cold := startStub(t, port, "--set", "warm-up=1h")
	expect(t, "the list", cold.list(), `{"studios":[]}`)
	cold.expectAll("return 1", "…error: Unable to reach Roblox Studio right now.")
	cold = startStub(t, port, "--preset", "harshest", "--set", "warm-up=1h")
	expect(t, "the harsh list", cold.list(), "…rpc -32603: Unable to reach")
}

func TestTargeting(t *testing.T) {
	port := freePort()
	stub := startStub(t, port)
	stub.expectAll("return 1", "…No Roblox Studio instances are connected.")
	first := startStudio(t, port)
	stub.awaitListed(first)
	second := startStudio(t, port, "--place-id", "33")
	stub.awaitListed(second)
	stub.expectAll("return 1", "…missing the required `studio_id`")
	placeOf := func(stub *testStub, id string) string {
		return stub.call("execute_luau", object{"code": "return game.PlaceId", "datamodel_type": "Edit", "studio_id": id})
	}
	expect(t, "by id", placeOf(stub, second.StudioID), "33")
	expect(t, "an unknown id", placeOf(stub, "stale"), "…`studio_id` is not connected")
	expect(t, "an empty id", placeOf(stub, ""), "…Client proxy is out of date")

	old := startStub(t, port, "--set", "targeting=active-studio")
	expect(t, "an old stub ignores the id", placeOf(old, second.StudioID), "11")
	old.call("set_active_studio", object{"studio_id": second.StudioID})
	expect(t, "after set_active_studio", placeOf(old, first.StudioID), "33")

	outdated := startStub(t, port, "--set", "stub-version=746", "--set", "errors=rpc")
	expect(t, "an outdated stub", placeOf(outdated, first.StudioID), "rpc -32010: Client proxy is out of date, restart to update")

	second.post("/set?studio-id=kept")
	second.post("/open?placeId=44&universeId=55")
	expect(t, "a kept id", placeOf(stub, second.StudioID), "44")
	first.post("/open?placeId=66&universeId=55")
	eventually(t, "the old id is stale", func() bool { return strings.Contains(placeOf(stub, first.StudioID), "not connected") })
}

func TestListShapes(t *testing.T) {
	stub, studio := startPair(t, "--name", "Obby", "--set", "studio-id=kept")
	for _, step := range []struct{ action, row string }{
		{"/set", `"id":"ID","mode":"Edit","name":"Obby (placeId: 11)","persistedToCloud":true,"placeId":11,"state":"Place is open","universeId":22`},
		{"/close", `"id":"ID","mode":"Unavailable","name":null,"state":"Place is not open"`},
		{"/open?file=/games/x.rbxl&placeId=5", `"file":"/games/x.rbxl","id":"ID","mode":"Edit","name":"x.rbxl","persistedToCloud":false,"state":"Place is open"`},
		{"/set?list-shape=active", `"active":false,"id":"ID","name":"x.rbxl"`},
		{"/set?list-shape=id-name&list-names=never", `"id":"ID","name":null`},
	} {
		studio.post(step.action)
		want := fmt.Sprintf(`{"studios":[{%s}]}`, strings.Replace(step.row, "ID", studio.StudioID, 1))
		expect(t, step.action, stub.list(), want)
	}
	id := strings.Split(studio.post("/test-window"), `"`)[3]
	stub.awaitListed(&testStudio{StudioID: id})
	expect(t, "a test window", stub.call("get_studio_state", object{"studio_id": id}), "…Mode: Play\n- Available DataModels: Server\n")
}

func TestSurvivorTakesOver(t *testing.T) {
	port := freePort()
	broker, studio := startStub(t, port), startStudio(t, port)
	broker.awaitListed(studio)
	survivor := startStub(t, port)
	inFlight := survivor.begin("execute_luau", inEdit(`shared.ran = true repeat task.wait() until shared.go`))
	eventually(t, "the call runs", func() bool { return studio.luau("return sim.shared().ran") == "true" })
	check(t, broker.stdin.Close())
	check(t, broker.cmd.Wait())
	expect(t, "the call in flight", survivor.await(inFlight).text(), "…Unable to reach")
	studio.luau("sim.shared().go = true")
	survivor.awaitListed(studio)
	survivor.expectAll("return shared.ran", "true")
}

func TestToolListFollowsStudio(t *testing.T) {
	port := freePort()
	countTools := func(stub *testStub) int { return len(stub.await(stub.send("tools/list", nil)).Result.Tools) }
	cached, empty := startStub(t, port), startStub(t, port, "--set", "idle-tools=empty")
	all := countTools(cached)
	if all == 0 || countTools(empty) != 0 {
		t.Fatalf("with no Studio the lists have %d and %d tools", all, countTools(empty))
	}
	blocked := startStub(t, port, "--set", "idle-tools=block")
	waiting := blocked.send("tools/list", nil)
	startStudio(t, port, "--set", "tool-set=extra")
	eventually(t, "list_changed arrives", func() bool {
		_, notifications := empty.counts()
		return notifications > 0
	})
	if got, late := countTools(empty), len(blocked.await(waiting).Result.Tools); got != all+1 || late != all+1 {
		t.Errorf("with a Studio the lists have %d and %d tools, want %d", got, late, all+1)
	}
}

func TestNoisyStub(t *testing.T) {
	cmd := command(t, os.Args[0], "mcp", "--port", freePort(), "--preset", "harshest")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stub := connect(t, cmd)
	kill(cmd)
	if stray, _ := stub.counts(); stray == 0 || stderr.Len() < 1<<16 {
		t.Errorf("%d stray lines and %d bytes of stderr", stray, stderr.Len())
	}
}

func TestNeverAttaching(t *testing.T) {
	for name, c := range map[string]struct{ stub, studio string }{
		"setting off":  {"broker=healthy", "mcp-setting=off"},
		"401":          {"broker=healthy", "auth=401"},
		"stuck broker": {"broker=stuck", "auth=ok"},
	} {
		port := freePort()
		stub := startStub(t, port, "--set", c.stub)
		stub.list()
		startStudio(t, port, "--set", c.studio)
		expect(t, name, stub.list(), `{"studios":[]}`)
	}

	foreign := must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = foreign.Close() }()
	go func() {
		for conn, err := foreign.Accept(); err == nil; conn, err = foreign.Accept() {
			_, _ = io.WriteString(conn, "HTTP/1.1 400 Bad Request\r\n\r\n")
			_ = conn.Close()
		}
	}()
	startStub(t, fmt.Sprint(foreign.Addr().(*net.TCPAddr).Port)).expectAll("return 1", "…Unable to reach")
}

func TestListedBeforeLuauAnswers(t *testing.T) {
	stub, studio := startPair(t, "--set", "luau-delay=1h")
	stub.expectAll("return 1", "…Target is not reachable")
	studio.post("/set?luau-delay=0s")
	stub.expectAll("return 1", "1")
}

func TestLateNamesGhostsAndWrappers(t *testing.T) {
	port := freePort()
	broker := startStub(t, port, "--set", "ghost=1h")
	studio := startStudio(t, port, "--set", "list-names=late", "--set", "name-delay=1h")
	broker.awaitListed(studio)
	expect(t, "just after attaching", broker.list(), `…"name":null`)
	studio.post("/set?name-delay=0s")
	expect(t, "later", broker.list(), `…"name":"Place1 (placeId: 11)"`)
	expect(t, "a bare array", startStub(t, port, "--set", "list-wrapper=array").list()[:6], `[{"id"`)
	expect(t, "a new shape", startStub(t, port, "--set", "list-wrapper=unknown").list(), `{"sessions":{"open":1}}`)

	studio.post("/fault?kind=exit-mid-call")
	broker.expectAll("return 1", "…Unable to reach", "return 1", "…Unable to reach")
	expect(t, "a closed Studio", broker.list(), "…"+studio.StudioID)
}
