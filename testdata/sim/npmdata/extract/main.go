// Extract writes the files that package npmdata embeds. Usage: extract NODE_MODULES OUT_DIR.
package main

import (
	"bytes"
	"encoding/base64"
	"errors"
	"log"
	"os"
	"path/filepath"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: extract NODE_MODULES OUT_DIR")
	}
	if err := extract(os.Args[1], os.Args[2]); err != nil {
		log.Fatalf("%v (has `npm ci --ignore-scripts` been run in the simulator's folder?)", err)
	}
}

func extract(modules, out string) error {
	wasm, err := cutWasm(filepath.Join(modules, "luau-web/src/lib/Luau.Web.Asyncify.js"))
	if err != nil {
		return err
	}
	api, err := describeAPI(filepath.Join(modules, "@rbxts/types/include"))
	if err != nil {
		return err
	}
	return errors.Join(replace(filepath.Join(out, "luau.wasm"), wasm), replace(filepath.Join(out, "api.txt"), api))
}

// replace leaves an up-to-date file alone, because another build may be reading it.
func replace(path string, data []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	return os.WriteFile(path, data, 0o644)
}

// cutWasm takes the module out of its JavaScript wrapper and lifts its fixed 17 MiB of memory to 2 GiB.
func cutWasm(path string) ([]byte, error) {
	script, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	start := bytes.Index(script, []byte(`"AGFzbQ`))
	if start < 0 {
		return nil, errors.New("luau-web holds no WebAssembly module")
	}
	literal, _, _ := bytes.Cut(script[start+1:], []byte(`"`))
	wasm, err := base64.StdEncoding.AppendDecode(nil, literal)
	if err != nil {
		return nil, err
	}
	fixedMemory := []byte{5, 6, 1, 1, 0x92, 2, 0x92, 2}
	growingMemory := []byte{5, 7, 1, 1, 0x92, 2, 0x80, 0x80, 2}
	if bytes.Count(wasm, fixedMemory) != 1 {
		return nil, errors.New("luau-web is not the pinned build")
	}
	return bytes.Replace(wasm, fixedMemory, growingMemory, 1), nil
}
