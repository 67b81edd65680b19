package cloud

import (
	"bytes"
	"encoding/json"
	"image"
	_ "image/jpeg" // registers the decoder
	_ "image/png"  // registers the decoder
)

var pictureTypes = []string{"image/png", "image/jpeg", "image/bmp", "image/tga"}

var contentTypes = map[string][]string{
	"Image":     pictureTypes,
	"Decal":     pictureTypes,
	"Model":     {"model/fbx", "model/gltf+json", "model/gltf-binary", "model/x-rbxm"},
	"Animation": {"model/x-rbxm"},
	"Audio":     {"audio/mpeg", "audio/ogg", "audio/wav", "audio/flac"},
	"Video":     {"video/mp4", "video/mov"},
	"Mesh":      {"model/x-file-mesh-data"},
}

// decodable reports whether the bytes are what their content type claims, as far as a header shows.
func decodable(contentType string, content []byte) bool {
	starts := func(prefix string) bool { return bytes.HasPrefix(content, []byte(prefix)) }
	switch contentType {
	case "image/png", "image/jpeg":
		config, format, err := image.DecodeConfig(bytes.NewReader(content))
		return err == nil && "image/"+format == contentType && config.Width < 8000 && config.Height < 8000
	case "image/bmp":
		return starts("BM")
	case "model/gltf+json":
		return json.Valid(content)
	case "model/gltf-binary":
		return starts("glTF")
	case "model/x-rbxm":
		return bytes.Contains(content[:min(len(content), 200)], []byte("<roblox"))
	case "audio/ogg":
		return starts("OggS")
	case "audio/wav":
		return starts("RIFF")
	case "audio/flac":
		// A stream needs its 34-byte information block.
		return starts("fLaC") && len(content) >= 42
	}
	return true
}
