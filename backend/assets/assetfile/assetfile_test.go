package assetfile

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

func inspect(t *testing.T, name string, content []byte) (File, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return Inspect(Open, path)
}

func pngOf(width, height int) []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, width, height)))
	return out.Bytes()
}

func little(numbers ...int) (out []byte) {
	for _, number := range numbers {
		out = binary.LittleEndian.AppendUint32(out, uint32(number))
	}
	return out
}

func glb(scene string) []byte {
	return slices.Concat([]byte("glTF"), little(2, 0, len(scene)), []byte("JSON"+scene+"\x00\x01"))
}

// rbxm has a root of one class with a child of another, which is stored first.
func rbxm(root, child string, pack func([]byte) []byte) []byte {
	chunk := func(name string, data ...[]byte) []byte {
		plain := slices.Concat(data...)
		if pack == nil {
			return slices.Concat([]byte(name), little(0, len(plain), 0), plain)
		}
		return slices.Concat([]byte(name), little(len(pack(plain)), len(plain), 0), pack(plain))
	}
	class := func(id int, name string, zigzag byte) []byte {
		return chunk("INST", little(id, len(name)), []byte(name+"\x00"), little(1), []byte{0, 0, 0, zigzag})
	}
	// The children are 1 and 0, and their parents 0 and -1.
	parents := chunk("PRNT", []byte{0}, little(2), []byte{0, 0, 0, 0, 0, 0, 2, 1}, []byte{0, 0, 0, 0, 0, 0, 0, 1})
	return slices.Concat([]byte("<roblox!\x89\xff\r\n\x1a\n\x00\x00"), little(2, 2, 0, 0), class(0, child, 2), class(1, root, 0), parents)
}

func packLZ4(plain []byte) []byte {
	packed := make([]byte, lz4.CompressBlockBound(len(plain)))
	length, _ := lz4.CompressBlock(plain, packed, nil)
	return packed[:length]
}

func samples() map[string][]byte {
	return map[string][]byte{
		"Image image/png.PNG":              pngOf(3, 2),
		"Image image/png.jpg":              pngOf(7999, 1),
		"Image image/bmp.bmp":              slices.Concat([]byte("BM"), little(0, 0, 0, 40, 3, -2)),
		"Image image/tga.Tga":              {0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 2, 0, 32, 8},
		"Model model/fbx.fbx":              []byte("Kaydara FBX Binary"),
		"Model model/gltf+json.gltf":       []byte(`{"buffers":[{"uri":"data:application/octet-stream;base64,AA=="}]}`),
		"Model model/gltf-binary.glb":      glb(`{"buffers":[{}]}`),
		"Model model/x-rbxm.rbxm":          rbxm("Model", "KeyframeSequence", packLZ4),
		"Animation model/x-rbxm.rbxm":      rbxm("KeyframeSequence", "Keyframe", packLZ4),
		"Animation model/x-rbxm.RBXM":      rbxm("CurveAnimation", "Folder", func(plain []byte) []byte { return zstd.EncodeTo(nil, plain) }),
		"Animation model/x-rbxm.Rbxm":      rbxm("CurveAnimation", "Folder", nil),
		"Model model/x-rbxm.rbxmx":         []byte(`<roblox><Item class="Model"><Item class="KeyframeSequence"/></Item></roblox>`),
		"Animation model/x-rbxm.rbxmx":     []byte("\ufeff<roblox>\r\n<Meta/><Item referent=\"a\" class=\"KeyframeSequence\"/></roblox>"),
		"Audio audio/mpeg.mp3":             []byte("ID3\x04"),
		"Audio audio/wav.ogg":              []byte("RIFF....WAVE"),
		"Audio audio/flac.flac":            []byte("fLaC"),
		"Video video/mov.MOV":              []byte("....ftypqt"),
		"Mesh model/x-file-mesh-data.mesh": []byte("version 4.00\n"),
	}
}

func TestEveryFormatGetsItsTypeAndLabel(t *testing.T) {
	for want, content := range samples() {
		extension := filepath.Ext(want)
		file, err := inspect(t, "a"+extension, content)
		if got := file.AssetType + " " + file.ContentType + extension; err != nil || got != want {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
}

func TestWhatRobloxWouldRefuseIsExplained(t *testing.T) {
	for _, c := range []struct {
		name    string
		content []byte
		says    string
	}{
		{"a.png", nil, "is empty"},
		{"a.png", pngOf(8000, 1), "8000×1"},
		{"a.png", pngOf(3, 2)[:40], "is damaged"},
		{"a.png", []byte("RIFF....WEBP"), "is damaged"},
		{"a.fbx", make([]byte, maxSize+1), "21.0 MB"},
		{"a.fbx", []byte("version https://git-lfs.github.com/spec/v1\n"), "Git LFS pointer"},
		{"a.obj", []byte("v 0 0 0"), "Export it as .fbx or .glb"},
		{"a.BLEND", []byte("BLENDER"), "Export it as .fbx or .glb"},
		{"a.gltf", []byte(`{"buffers":[{"uri":"a.bin"}]}`), "side file a.bin"},
		{"a.glb", glb(`{"images":[{"uri":"wood.png"}]}`), "side file wood.png"},
		{"a.rbxm", []byte("PK"), "not a Roblox model"},
		{"a.wav", []byte("<html>"), "is damaged"},
		{"README", []byte("text"), "Use png"},
	} {
		if _, err := inspect(t, c.name, c.content); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.says)
		}
	}
}

func TestASizeThatMayBeOverTheLimitIsSentWithAWarning(t *testing.T) {
	if file, err := inspect(t, "a.fbx", make([]byte, SafeSize+1)); err != nil || len(file.Warnings) != 1 {
		t.Errorf("got %v, %v", file.Warnings, err)
	}
}

func TestDamagedFilesNeverCrashTheChecks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, whole := range samples() {
		format, _ := formatOf(name)
		for length := range len(whole) + 1 {
			content := slices.Clone(whole[:length])
			if length > 0 && random.IntN(2) == 0 {
				content[random.IntN(length)] = byte(random.Uint32())
			}
			file := File{ContentType: format.contentType, AssetType: format.types[0]}
			if err := format.check(&file, content); err == nil && !slices.Contains(format.types, file.AssetType) {
				t.Errorf("%s became %s", name, file.AssetType)
			}
		}
	}
}

func TestNamesFitWithoutSplittingACharacter(t *testing.T) {
	characters, random := []string{"a", "樹", "👩‍👩‍👧", "🇳🇴 ", "é", "x\u0301"}, rand.New(rand.NewPCG(3, 4))
	for range 500 {
		name, prefixes := "", []string{}
		for range 1 + random.IntN(60) {
			name += characters[random.IntN(len(characters))]
			prefixes = append(prefixes, strings.TrimSpace(name))
		}
		fitted := FitName(name)
		if !slices.Contains(prefixes, fitted) || utf8.RuneCountInString(fitted) > 50 {
			t.Fatalf("%q became %q", name, fitted)
		}
		if short := FitNameBytes(fitted); !slices.Contains(prefixes, short) || len(short) > 50 {
			t.Fatalf("%q became %q", fitted, short)
		}
	}
	if got := DefaultName("art/Cafe\u0301\tsign .v2.png"); got != "Café sign .v2" {
		t.Errorf("got %q", got)
	}
}
