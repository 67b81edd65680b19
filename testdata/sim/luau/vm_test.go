package luau_test

import (
	"slices"
	"strings"
	"testing"

	"studiosim/luau"
	"studiosim/npmdata"
)

const module = `
local Host = require("host")
return {
	echo = function(...) return Host.call("echo", ...) end,
	run = function(source) return assert(Host.compile(source, "=chunk"))() end,
	vectors = function()
		local metatable = { __index = function(_, key) return key end }
		Host.call("setVectorMetatable", tostring(getmetatable("")), tostring(metatable))
		return vector.one.Magnitude
	end,
}`

func TestVM(t *testing.T) {
	wasm, err := npmdata.Wasm()
	if err != nil {
		t.Fatal(err)
	}
	vm, err := luau.New(wasm, map[string]luau.HostFunc{
		"source": func([]string) ([]string, error) { return []string{module}, nil },
		"echo":   func(args []string) ([]string, error) { return args, nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	var everyByte []byte
	for b := range 256 {
		everyByte = append(everyByte, byte(b))
	}
	values := []string{string(everyByte), "", strings.Repeat("past the first 17 MiB ", 1e6)}
	if got, err := vm.Call("m", "echo", values...); err != nil || !slices.Equal(got, values) {
		t.Errorf("bytes changed on the way through the VM (error: %v)", err)
	}
	if got, err := vm.Call("m", "vectors"); err != nil || got[0] != "Magnitude" {
		t.Errorf("vectors have no metatable: %q, %v", got, err)
	}
	for source, want := range map[string]string{
		"local = 1":                               "chunk:1: Expected identifier",
		"error('boom')":                           "chunk:1: boom",
		strings.Repeat("local a = f()\n", 300):    "too complex",
		"local function f() return 1+f() end f()": "stack overflow",
		"require('host').call('missing')":         "no host function",
	} {
		if _, err := vm.Call("m", "run", source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want an error with %q", source, err, want)
		}
	}
	if got, err := vm.Call("m", "run", "return 6 * 7"); err != nil || got[0] != "42" {
		t.Errorf("the VM did not survive the errors: %q, %v", got, err)
	}
}
