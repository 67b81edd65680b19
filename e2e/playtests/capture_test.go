package playtests_test

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/e2e/harness"
)

const viewportPixels = `local id game:GetService("CaptureService"):CaptureScreenshot(function(taken) id = taken end) repeat task.wait() until id
	local image = game:GetService("AssetService"):CreateEditableImageAsync(Content.fromUri(id))
	local rows = {} for y = 0, image.Size.Y - 1 do rows[y + 1] = buffer.tostring(image:ReadPixelsBuffer(Vector2.new(0, y), Vector2.new(image.Size.X, 1))) end
	return table.concat(rows)`

func pixelsOf(t *testing.T, encoded []byte) string {
	t.Helper()
	decoded, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		t.Fatal(err)
	}
	pixels := image.NewNRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Src)
	return string(pixels.Pix)
}

func TestAPNGHasTheExactPixelsAndLeavesNothingBehind(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		w, studio, agent := demo(t, preset)
		want := studio.Luau(viewportPixels)
		equal(t, "the scene has a known colour", strings.Contains(want, "\x87\xbe\xeb\xff") && strings.Count(want, "\x87\xbe\xeb\xff") < len(want)/4, true)
		reply := agent.Call("roblox_capture", args{"format": "png"})
		equal(t, "structured content, which would hide the picture", reply.Result.StructuredContent, nil)
		equal(t, "inline", pixelsOf(t, reply.Result.Content[1].(*mcp.ImageContent).Data) == want, true)
		w.MustCLI("capture", "shot.PNG")
		saved, _ := os.ReadFile(filepath.Join(w.Home, "shot.PNG"))
		equal(t, "saved", pixelsOf(t, saved) == want, true)
		equal(t, "left in Studio", studio.Luau(`return #game:GetService("PluginGuiService"):GetChildren() + (if next(sim.shared() or {}) then 1 else 0)`), "0")

		studio.Post("/play")
		equal(t, "a quick one in a playtest", agent.Call("roblox_capture", args{}).Result.Content[1].(*mcp.ImageContent).MIMEType, "image/jpeg")
	})
}

func TestALargeViewportIsReadInParts(t *testing.T) {
	t.Parallel()
	_, studio, agent := demo(t, harness.Kindest, "--set", "viewport=2560x1440", "--set", "encoding-service=on")
	reply := agent.Call("roblox_capture", args{"format": "png"})
	equal(t, "exact", pixelsOf(t, reply.Result.Content[1].(*mcp.ImageContent).Data) == studio.Luau(viewportPixels), true)
}

func TestACaptureThatHangsEndsWithItsCause(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"jpeg", "png"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			_, _, agent := demo(t, harness.Kindest, "--set", "capture=hang", "--set", "calls=concurrent")
			equal(t, "the fix", strings.Contains(agent.Fails("no_picture", "roblox_capture", args{"format": format}).Fix, "minimised"), true)
		})
	}
}
