// Package icon draws the app's mark, a cab with a sidecar, at any size.
package icon

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"image/png"
)

// State is what the tray icon says. A later state outranks an earlier one.
type State int

// Each state has its own shape as well as its own colour, because macOS shows only the shape.
const (
	Idle State = iota
	Fine
	Paused
	NeedsYou
)

const grid = 16.0

// Tray draws the tray icon of a state, in colours that read on light and dark panels.
func Tray(state State, size int) image.Image {
	tints := map[State]color.Color{
		Idle:     color.RGBA{R: 0x8a, G: 0x90, B: 0xa0, A: 0xff},
		Fine:     color.RGBA{R: 0x74, G: 0x78, B: 0xf5, A: 0xff},
		Paused:   color.RGBA{R: 0x8a, G: 0x90, B: 0xa0, A: 0xff},
		NeedsYou: color.RGBA{R: 0xf0, G: 0x8c, B: 0x00, A: 0xff},
	}
	return paint(canvas(size), mark(state), tints[state])
}

// Template draws the tray icon of a state in black, for macOS to tint.
func Template(state State, size int) image.Image {
	return paint(canvas(size), mark(state), color.Black)
}

// App draws the application's icon.
func App(size int) image.Image {
	tile := paint(canvas(size), roundedBox(0.75, 0.75, 15.25, 15.25, 3.4), color.RGBA{R: 0x4f, G: 0x46, B: 0xe5, A: 0xff})
	return paint(tile, scaled(mark(Fine), 0.62), color.White)
}

func mark(state State) shape {
	holes := map[State]shape{
		Idle:     roundedBox(1.75, 2.75, 9.25, 13.25, 1.4),
		Fine:     union(stroke(2.8, 8.3, 4.7, 10.3, 1.8), stroke(4.7, 10.3, 8.2, 5.7, 1.8)),
		Paused:   union(roundedBox(2.6, 4.5, 4.7, 11.5, 0.5), roundedBox(6.3, 4.5, 8.4, 11.5, 0.5)),
		NeedsYou: union(stroke(5.5, 4.4, 5.5, 8.2, 2.2), roundedBox(4.3, 10.4, 6.7, 12.8, 1.2)),
	}
	cab := without(roundedBox(0, 1, 11, 15, 3), holes[state])
	sidecar := roundedBox(12, 8, 16, 15, 1.8)
	return union(cab, sidecar)
}

func canvas(size int) *image.NRGBA {
	return image.NewNRGBA(image.Rect(0, 0, size, size))
}

func paint(target *image.NRGBA, s shape, tint color.Color) *image.NRGBA {
	size := target.Bounds().Dx()
	pixel := grid / float64(size)
	mask := image.NewAlpha(target.Bounds())
	for y := range size {
		for x := range size {
			distance := s((float64(x)+0.5)*pixel, (float64(y)+0.5)*pixel)
			coverage := min(max(0.5-distance/pixel, 0), 1)
			mask.SetAlpha(x, y, color.Alpha{A: uint8(coverage * 0xff)})
		}
	}
	draw.DrawMask(target, target.Bounds(), image.NewUniform(tint), image.Point{}, mask, image.Point{}, draw.Over)
	return target
}

// PNG encodes a drawn icon.
func PNG(picture image.Image) []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, picture) // Fails only for an empty picture or a failing writer.
	return out.Bytes()
}

// ICO packs drawn icons of up to 256 pixels into one Windows icon file.
func ICO(pictures ...image.Image) []byte {
	const headerBytes, entryBytes = 6, 16
	little := binary.LittleEndian
	directory := little.AppendUint16([]byte{0, 0, 1, 0}, uint16(len(pictures)))
	var contents []byte
	for _, picture := range pictures {
		encoded := PNG(picture)
		side := byte(picture.Bounds().Dx()) // The format writes 256 as 0.
		directory = append(directory, side, side, 0, 0, 1, 0, 32, 0)
		directory = little.AppendUint32(directory, uint32(len(encoded)))
		directory = little.AppendUint32(directory, uint32(headerBytes+entryBytes*len(pictures)+len(contents)))
		contents = append(contents, encoded...)
	}
	return append(directory, contents...)
}
