// Package assetfile decides whether a file can be uploaded, and as what.
package assetfile

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/blake3"

	"studio-sidecar/backend/problem"
)

// The asset types.
const (
	Image     = "Image"
	Decal     = "Decal"
	Model     = "Model"
	Animation = "Animation"
	Audio     = "Audio"
	Video     = "Video"
	Mesh      = "Mesh"
)

// Roblox says "20 MB" without saying which kind, so files between the two are sent with a warning.
const (
	// SafeSize is the most that Roblox certainly accepts.
	SafeSize  = 20_000_000
	maxSize   = 20 << 20
	maxVideo  = 3_750_000_000
	videoCost = 2000
)

// File is what was found in one reading of a file.
type File struct {
	Path string `json:"path"`
	// Hash is the BLAKE3 of the file as it is on disk.
	Hash        string   `json:"hash"`
	Size        int64    `json:"size"`
	AssetType   string   `json:"assetType"`
	ContentType string   `json:"contentType"`
	Width       int      `json:"width,omitempty"`
	Height      int      `json:"height,omitempty"`
	Warnings    []string `json:"warnings,omitempty"`
}

// Opener opens a file for uploading, or says why it may not be.
type Opener func(path string) (*os.File, error)

// Open is the Opener for files that the person named.
func Open(path string) (*os.File, error) {
	// Opening a pipe would block.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, Unreadable(path, err)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, Unreadable(path, err)
	}
	return file, nil
}

// Unreadable explains why a path gave no bytes. A nil error means that it is no ordinary file.
func Unreadable(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	switch {
	case err == nil:
		return problem.Refuse("bad_file", "%s is a folder or a device, not a file.", path).WithFix("Name the file itself.")
	case errors.Is(err, fs.ErrNotExist):
		return problem.Refuse("file_missing", "%s does not exist.", path).WithFix("Check the path.")
	default:
		return problem.Refuse("bad_file", "%s cannot be read: %v.", path, err).WithFix("Check its permissions, and that no program has it locked.")
	}
}

// Copy writes what it reads to a writer, and returns the hash of it.
func Copy(to io.Writer, from io.Reader) (string, error) {
	hasher := blake3.New()
	_, err := io.Copy(io.MultiWriter(hasher, to), from)
	return hex.EncodeToString(hasher.Sum(nil)), err
}

// Inspect reads a file once, and checks its format, size and dimensions.
func Inspect(open Opener, path string) (File, error) {
	file := File{Path: path}
	source, err := open(path)
	if err != nil {
		return file, err
	}
	defer source.Close()
	format, err := formatOf(path)
	if err != nil {
		return file, err
	}
	file.ContentType, file.AssetType = format.contentType, format.types[0]
	info, err := source.Stat()
	if err != nil {
		return file, Unreadable(path, err)
	}
	file.Size = info.Size()
	if err := file.checkSize(); err != nil {
		return file, err
	}
	// The checks see the very bytes that are hashed. Only a video is too long to keep whole.
	start := &prefix{kept: make([]byte, 0, min(file.Size, maxSize))}
	if file.Hash, err = Copy(start, source); err != nil {
		return file, Unreadable(path, err)
	}
	if strings.HasPrefix(string(start.kept[:min(len(start.kept), 40)]), "version https://git-lfs") {
		return file, file.refuse("is a Git LFS pointer, not the file itself").WithFix("Fetch the file with Git LFS first.")
	}
	err = format.check(&file, start.kept)
	return file, err
}

// prefix keeps as much of what is written as it has room for.
type prefix struct{ kept []byte }

func (p *prefix) Write(data []byte) (int, error) {
	p.kept = append(p.kept, data[:min(len(data), cap(p.kept)-len(p.kept))]...)
	return len(data), nil
}

func (f *File) refuse(fault string, args ...any) *problem.Problem {
	return problem.Refuse("bad_file", "%s %s.", filepath.Base(f.Path), fmt.Sprintf(fault, args...))
}

func (f *File) warn(warning string, args ...any) {
	f.Warnings = append(slices.Clip(f.Warnings), fmt.Sprintf(warning, args...))
}

func (f *File) checkSize() error {
	megabytes := float64(f.Size) / 1e6
	switch {
	case f.Size == 0:
		return f.refuse("is empty").WithFix("Export it again.")
	case f.AssetType == Video && f.Size > maxVideo:
		return f.refuse("is %.0f MB, and Roblox takes videos up to 3,750 MB", megabytes).WithFix("Shorten or compress it.")
	case f.AssetType != Video && f.Size > maxSize:
		return f.refuse("is %.1f MB, and Roblox takes files up to 20 MB", megabytes).WithFix("Make it smaller.")
	case f.Size > SafeSize:
		f.warn("At %.1f MB it may be over Roblox's limit of 20 MB.", megabytes)
	}
	return nil
}

// Types lists what the file can be uploaded as.
func (f File) Types() []string {
	format, _ := formatOf(f.Path)
	return format.types
}

// As returns the file as an asset of another type. A blank type keeps the one that was inferred.
func (f File) As(assetType string) (File, error) {
	if assetType == "" || assetType == f.AssetType {
		return f, nil
	}
	if !slices.Contains(f.Types(), assetType) {
		return f, f.refuse("cannot be uploaded as %s", assetType).WithFix("It can be %s.", strings.Join(f.Types(), " or "))
	}
	f.AssetType = assetType
	return f, nil
}

// Price is what Roblox charges in Robux for making the file an asset.
func (f File) Price() int {
	if f.AssetType == Video {
		return videoCost
	}
	return 0
}

// MayUpdate reports whether Roblox has ever been seen, or said, to take new content for the type.
func MayUpdate(assetType string) bool {
	return assetType == Model || assetType == Image || assetType == Animation
}

// UpdateWarning says what is doubtful about giving an asset this file as new content, if anything.
func (f File) UpdateWarning() string {
	switch {
	case !MayUpdate(f.AssetType):
		return fmt.Sprintf("Roblox does not usually accept new content for %s assets.", f.AssetType)
	case f.AssetType != Model || strings.HasPrefix(f.ContentType, "model/gltf"):
		return "Roblox does not document updates for this format, and may refuse."
	default:
		return ""
	}
}
