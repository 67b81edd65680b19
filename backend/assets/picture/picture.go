// Package picture prepares pictures for uploading and for lists.
package picture

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/bmp"
	"golang.org/x/image/draw"
	"golang.org/x/sync/semaphore"
)

const (
	// MaxPixels is the largest picture that is decoded, and the most pixels held at one time.
	MaxPixels     = 4096 * 4096
	thumbnailSide = 96
)

// ErrTooLarge is the error for a picture above MaxPixels.
var ErrTooLarge = errors.New("it has more pixels than 4096×4096")

// Workshop bounds the memory that decoding takes.
type Workshop struct{ pixels *semaphore.Weighted }

// NewWorkshop returns one to be shared.
func NewWorkshop() *Workshop { return &Workshop{semaphore.NewWeighted(MaxPixels)} }

// with lends the decoded picture to use.
func (w *Workshop) with(ctx context.Context, file io.ReaderAt, use func(image.Image) error) error {
	whole := func() io.Reader { return io.NewSectionReader(file, 0, 1<<62) }
	config, format, err := image.DecodeConfig(whole())
	if err != nil {
		return err
	}
	pixels := int64(config.Width) * int64(config.Height)
	if pixels > MaxPixels {
		return ErrTooLarge
	}
	// Small pictures count for more, so that only a few are worked on at once.
	weight := max(pixels, MaxPixels/4)
	if err := w.pixels.Acquire(ctx, weight); err != nil {
		return err
	}
	defer w.pixels.Release(weight)
	decode := map[string]func(io.Reader) (image.Image, error){"png": png.Decode, "jpeg": jpeg.Decode, "bmp": bmp.Decode}[format]
	if decode == nil {
		return image.ErrFormat
	}
	decoded, err := decode(whole())
	if err != nil {
		return err
	}
	return use(decoded)
}

// Thumbnail returns a small PNG of a PNG, JPEG or BMP picture.
func (w *Workshop) Thumbnail(ctx context.Context, file io.ReaderAt) ([]byte, error) {
	var encoded bytes.Buffer
	err := w.with(ctx, file, func(full image.Image) error {
		size := full.Bounds().Size()
		longest := max(size.X, size.Y, thumbnailSide)
		small := image.NewRGBA(image.Rect(0, 0, max(1, size.X*thumbnailSide/longest), max(1, size.Y*thumbnailSide/longest)))
		draw.ApproxBiLinear.Scale(small, small.Rect, full, full.Bounds(), draw.Src, nil)
		return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, small)
	})
	return encoded.Bytes(), err
}

// Bleed gives each fully transparent pixel of a PNG the colour of the nearest visible one, so that
// scaling shows no dark fringe. It returns nothing when there is nothing to change.
func (w *Workshop) Bleed(ctx context.Context, file io.ReaderAt) ([]byte, error) {
	var encoded bytes.Buffer
	err := w.with(ctx, file, func(source image.Image) error {
		if solid, ok := source.(interface{ Opaque() bool }); ok && solid.Opaque() {
			return nil
		}
		if canvas := straight(source); bleed(canvas) {
			return png.Encode(&encoded, canvas)
		}
		return nil
	})
	return encoded.Bytes(), err
}

// straight converts without premultiplying, which would change the colours of faint pixels.
func straight(source image.Image) *image.NRGBA {
	if canvas, ok := source.(*image.NRGBA); ok {
		return canvas
	}
	canvas := image.NewNRGBA(source.Bounds())
	for y := range canvas.Rect.Dy() {
		for x := range canvas.Rect.Dx() {
			pixel := source.At(x, y)
			if deep, ok := pixel.(color.NRGBA64); ok {
				pixel = color.NRGBA{R: uint8(deep.R >> 8), G: uint8(deep.G >> 8), B: uint8(deep.B >> 8), A: uint8(deep.A >> 8)}
			}
			canvas.Set(x, y, pixel)
		}
	}
	return canvas
}
