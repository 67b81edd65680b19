package main

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// The checks are Luau, because that is how the product meets the DataModel.
func TestDataModel(t *testing.T) {
	stub, _ := startPair(t, "--game", "demo")
	files := must(filepath.Glob("checks/*.luau"))
	if len(files) == 0 {
		t.Fatal("there are no checks")
	}
	for _, file := range files {
		expect(t, file, stub.luau(string(must(os.ReadFile(file)))), "passed")
	}
}

func TestEditorText(t *testing.T) {
	stub, studio := startPair(t)
	studio.luau(`local s = Instance.new("Script", workspace) s.Source = "saved" sim.setDraft(s, "typed")`)
	const setup = `local s, editor = workspace.Script, game:GetService("ScriptEditorService") `
	update := func(body string) string {
		return setup + `editor:UpdateSourceAsync(s, function(old) ` + body + ` end) return #s.Source`
	}
	stub.expectAll(
		setup+`return s.Source .. editor:GetEditorSource(s)`, "savedtyped",
		update(`return old .. "!"`), "6",
		update(`return nil`), "6",
		update(`task.wait()`), "…must not yield",
		setup+`s.Source = ("x"):rep(199999)`, "nil",
		setup+`s.Source = ("x"):rep(200000)`,
		"…Unable to assign property Source. Provided string length (200000) is greater than or equal to max length (200000)",
		`Instance.new("StringValue").Value = ("x"):rep(200000)`, "…max length (200000)",
		update(`return ("x"):rep(6291456)`), "6291456",
		update(`return ("x"):rep(8 * 2 ^ 20)`), "…bad allocation",
	)
	studio.luau(`sim.setUnreadable(workspace.Script)`)
	stub.expectAll(setup+`return s.Source`, "…cannot be read", setup+`return editor:GetEditorSource(s)`, "…cannot be read")
}

func TestLoadedBytesSurviveEncoding(t *testing.T) {
	dir := t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, "a.b"), 0o755))
	random := rand.NewChaCha8([32]byte{})
	sources := map[int][]byte{}
	for _, size := range []int{0, 1, 255, 256, 60000} {
		sources[size] = make([]byte, size)
		must(random.Read(sources[size]))
		check(t, os.WriteFile(filepath.Join(dir, "a.b", fmt.Sprint("m", size, ".lua")), sources[size], 0o644))
	}
	stub, _ := startPair(t, "--load", dir)
	decoder := must(zstd.NewReader(nil))
	defer decoder.Close()
	for size, source := range sources {
		encoded := stub.luau(fmt.Sprintf(`
			local service, source = game:GetService("EncodingService"), game.ReplicatedStorage["a.b"].m%d.Source
			local packed = service:CompressBuffer(buffer.fromstring(source), Enum.CompressionAlgorithm.Zstd, 9)
			assert(buffer.tostring(service:DecompressBuffer(packed, Enum.CompressionAlgorithm.Zstd)) == source)
			local reply = service:ComputeStringHash(source, Enum.HashAlgorithm.Sha256) .. buffer.tostring(packed)
			return buffer.tostring(service:Base64Encode(buffer.fromstring(reply)))`, size))
		reply, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			t.Fatal(encoded)
		}
		sum := sha256.Sum256(source)
		expect(t, "hash and bytes", string(reply[:32])+string(must(decoder.DecodeAll(reply[32:], nil))), string(sum[:])+string(source))
	}
}
