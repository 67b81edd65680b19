package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"testing"
)

func encoded(picture image.Image) *bytes.Reader {
	var out bytes.Buffer
	_ = png.Encode(&out, picture)
	return bytes.NewReader(out.Bytes())
}

func bled(t *testing.T, picture image.Image) image.Image {
	t.Helper()
	content, err := NewWorkshop().Bleed(t.Context(), encoded(picture))
	if err != nil {
		t.Fatal(err)
	}
	result, _ := png.Decode(bytes.NewReader(content))
	return result
}

func TestBleedKeepsWhatIsSeenAndFillsTheRestFromNearby(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 100 {
		width, height := 4+random.IntN(30), 2+random.IntN(30)
		source := image.NewNRGBA(image.Rect(0, 0, width, height))
		var seen []image.Point
		for range 1 + random.IntN(5) {
			// Each visible pixel's colour says where it is.
			at := image.Pt(random.IntN(width), random.IntN(height))
			source.SetNRGBA(at.X, at.Y, color.NRGBA{R: uint8(at.X), G: uint8(at.Y), B: 255, A: uint8(1 + random.IntN(255))})
			seen = append(seen, at)
		}
		result := bled(t, source)
		for i := range width * height {
			x, y := i%width, i/width
			got, nearest := result.At(x, y).(color.NRGBA), math.Inf(1)
			for _, at := range seen {
				nearest = min(nearest, math.Hypot(float64(at.X-x), float64(at.Y-y)))
			}
			taken := math.Hypot(float64(int(got.R)-x), float64(int(got.G)-y))
			if got.A != source.NRGBAAt(x, y).A || got.B != 255 || taken > 1.15*nearest {
				t.Fatalf("pixel %d,%d of %d×%d is %v; visible: %v", x, y, width, height, got, seen)
			}
		}
	}
}

func TestFaintPixelsOfOtherKindsOfPNGKeepTheirColour(t *testing.T) {
	faint, bounds := color.NRGBA{R: 201, G: 99, B: 3, A: 1}, image.Rect(0, 0, 2, 1)
	paletted := image.NewPaletted(bounds, color.Palette{color.NRGBA{}, faint})
	paletted.SetColorIndex(0, 0, 1)
	deep := image.NewNRGBA64(bounds)
	deep.SetNRGBA64(0, 0, color.NRGBA64{R: 201 << 8, G: 99 << 8, B: 3 << 8, A: 1 << 8})
	for _, source := range []image.Image{paletted, deep} {
		if got := bled(t, source).At(0, 0); got != faint {
			t.Errorf("%T: got %v", source, got)
		}
	}
}

func TestPicturesWithNothingToBleedAreLeftAlone(t *testing.T) {
	bounds := image.Rect(0, 0, 2, 2)
	for _, source := range []image.Image{image.NewGray(bounds), image.NewNRGBA(bounds)} {
		if bled(t, source) != nil {
			t.Errorf("%T was encoded again", source)
		}
	}
}

func TestThumbnailsKeepTheirShape(t *testing.T) {
	for size, want := range map[image.Point]image.Point{{960, 480}: {96, 48}, {1, 500}: {1, 96}, {10, 20}: {10, 20}} {
		small, err := NewWorkshop().Thumbnail(t.Context(), encoded(image.NewGray(image.Rectangle{Max: size})))
		if config, _ := png.DecodeConfig(bytes.NewReader(small)); err != nil || image.Pt(config.Width, config.Height) != want {
			t.Errorf("%v: got %+v, %v", size, config, err)
		}
	}
}
