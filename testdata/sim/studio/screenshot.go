package studio

import (
	"bytes"
	"image"
	"image/jpeg"

	"studiosim/wire"
)

const viewportWidth, viewportHeight = 320, 180

// screenshot turns the engine's RGBA pixels into screen_capture's reply.
func screenshot(pixels string) wire.Result {
	picture := image.NewRGBA(image.Rect(0, 0, viewportWidth, viewportHeight))
	copy(picture.Pix, pixels)
	var encoded bytes.Buffer
	if err := jpeg.Encode(&encoded, picture, nil); err != nil {
		return wire.Failure(err.Error())
	}
	return wire.Result{Content: []wire.Content{{Type: "image", Data: encoded.Bytes(), MimeType: "image/jpeg"}}}
}
