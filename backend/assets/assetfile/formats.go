package assetfile

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"image/jpeg"
	"image/png"
	"path/filepath"
	"strings"

	"studio-sidecar/backend/problem"
)

// CodeUnsupported is the problem of a file whose extension Roblox does not take.
const CodeUnsupported = "unsupported_format"

const maxSide = 7999

type format struct {
	contentType string
	// types are what the format can become, the default first.
	types []string
	check func(*File, []byte) error
}

func formatOf(path string) (format, error) {
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	switch extension {
	case "png", "jpeg", "bmp", "tga":
		return format{"image/" + extension, []string{Image, Decal}, checkPicture}, nil
	case "jpg":
		return format{"image/jpeg", []string{Image, Decal}, checkPicture}, nil
	case "fbx":
		return format{"model/fbx", []string{Model}, func(*File, []byte) error { return nil }}, nil
	case "gltf":
		return format{"model/gltf+json", []string{Model}, checkGLTF}, nil
	case "glb":
		return format{"model/gltf-binary", []string{Model}, checkGLB}, nil
	case "rbxm", "rbxmx":
		return format{"model/x-rbxm", []string{Model, Animation}, checkRobloxModel}, nil
	case "mp3":
		return format{"audio/mpeg", []string{Audio}, checkAudio}, nil
	case "ogg", "wav", "flac":
		return format{"audio/" + extension, []string{Audio}, checkAudio}, nil
	case "mp4", "mov":
		return format{"video/" + extension, []string{Video}, checkVideo}, nil
	case "mesh":
		return format{"model/x-file-mesh-data", []string{Mesh}, checkMesh}, nil
	default:
		return format{}, problem.Refuse(CodeUnsupported, "%s is not in a format that Roblox takes.", filepath.Base(path)).
			WithFix("%s", exportAdvice(extension))
	}
}

func exportAdvice(extension string) string {
	switch extension {
	case "obj", "blend", "dae", "stl", "3ds", "max", "ma", "mb", "usdz", "ply":
		return "Export it as .fbx or .glb, with its textures embedded."
	case "svg", "webp", "gif", "psd", "tif", "tiff", "heic", "avif", "xcf", "kra", "aseprite", "exr", "dds":
		return "Export it as .png."
	case "m4a", "aac", "aiff", "aif", "wma", "opus":
		return "Export it as .ogg or .mp3."
	case "webm", "avi", "mkv":
		return "Export it as .mp4."
	case "rbxl", "rbxlx":
		return "It is a place: publish it from Studio, or save a part of it as .rbxm."
	default:
		return "Use png, jpg, bmp, tga, fbx, glb, gltf, rbxm, rbxmx, mp3, ogg, wav, flac, mp4 or mov."
	}
}

func starts(content []byte, magic string) bool { return bytes.HasPrefix(content, []byte(magic)) }

// relabel follows the content where it disagrees with the extension, since Roblox goes by the label.
func (f *File) relabel(contentType string) {
	if contentType != f.ContentType {
		f.warn("Despite its extension it holds %s, and is sent as that.", contentType)
		f.ContentType = contentType
	}
}

func checkPicture(f *File, content []byte) error {
	little := binary.LittleEndian
	switch {
	case starts(content, "\x89PNG"):
		f.relabel("image/png")
		// A file that is still being written has no end chunk yet.
		if config, err := png.DecodeConfig(bytes.NewReader(content)); err == nil && bytes.Contains(content, []byte("IEND")) {
			f.Width, f.Height = config.Width, config.Height
		}
	case starts(content, "\xff\xd8"):
		f.relabel("image/jpeg")
		config, _ := jpeg.DecodeConfig(bytes.NewReader(content))
		f.Width, f.Height = config.Width, config.Height
	case starts(content, "BM") && len(content) >= 26:
		f.relabel("image/bmp")
		height := int32(little.Uint32(content[22:]))
		f.Width, f.Height = int(int32(little.Uint32(content[18:]))), int(max(height, -height))
	case f.ContentType == "image/tga" && len(content) >= 18 && content[1] <= 1 && content[2]&^8 >= 1 && content[2]&^8 <= 3:
		f.Width, f.Height = int(little.Uint16(content[12:])), int(little.Uint16(content[14:]))
	}
	switch {
	case f.Width <= 0 || f.Height <= 0:
		return f.refuse("is damaged, or is not a PNG, JPEG, BMP or TGA picture").WithFix("Export it again as .png.")
	case f.Width > maxSide || f.Height > maxSide:
		return f.refuse("is %d×%d, and Roblox takes pictures under 8000×8000", f.Width, f.Height).WithFix("Scale it down.")
	}
	return nil
}

func checkAudio(f *File, content []byte) error {
	switch {
	case starts(content, "OggS"):
		f.relabel("audio/ogg")
	case starts(content, "fLaC"):
		f.relabel("audio/flac")
	case starts(content, "RIFF"):
		f.relabel("audio/wav")
	case starts(content, "ID3") && f.ContentType == "audio/flac":
	case starts(content, "ID3"), len(content) > 1 && content[0] == 0xff && content[1] >= 0xe0:
		f.relabel("audio/mpeg")
	case f.ContentType == "audio/mpeg":
		// An MP3 may begin with anything.
		f.warn("It does not begin as MP3 files usually do.")
	default:
		return f.refuse("is damaged, or is not MP3, Ogg, WAV or FLAC audio").WithFix("Export it again as .ogg or .mp3.")
	}
	return nil
}

func checkVideo(f *File, _ []byte) error {
	f.warn("Roblox charges 2,000 Robux for a video, and needs an ID-verified account.")
	return nil
}

func checkMesh(f *File, content []byte) error {
	if !starts(content, "version ") {
		return f.refuse("is not in Roblox's own mesh format").WithFix("Export it as .fbx or .glb.")
	}
	f.warn("Roblox takes only meshes that were downloaded from Roblox.")
	return nil
}

func checkGLB(f *File, content []byte) error {
	const header = 20
	if !starts(content, "glTF") || len(content) < header {
		return f.refuse("is damaged, or is not binary glTF").WithFix("Export it again as .glb.")
	}
	end := min(header+int64(binary.LittleEndian.Uint32(content[12:])), int64(len(content)))
	return checkGLTF(f, bytes.TrimRight(content[header:end], "\x00"))
}

func checkGLTF(f *File, content []byte) error {
	var scene struct{ Buffers, Images []struct{ URI string } }
	if err := json.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), &scene); err != nil {
		return f.refuse("is damaged, or is not glTF (%v)", err).WithFix("Export it again as .glb.")
	}
	for _, part := range append(scene.Buffers, scene.Images...) {
		if part.URI != "" && !strings.HasPrefix(part.URI, "data:") {
			return f.refuse("needs the side file %s, and Roblox takes one file", part.URI).
				WithFix("Export it as .glb, with its textures embedded.")
		}
	}
	return nil
}
