// Artwork serves "go run ./build package": "artwork icons DIR" writes the app's icon in each system's format,
// and "artwork stamp PROGRAM VERSION" gives a Windows program its icon, version and manifest.
package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"

	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"

	"studio-sidecar/app/icon"
)

func main() {
	err := errors.New("usage: artwork icons DIR | artwork stamp PROGRAM VERSION")
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == "icons":
		err = writeIcons(args[1])
	case len(args) == 3 && args[0] == "stamp":
		err = stamp(args[1], args[2])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func writeIcons(dir string) error {
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "app.png"), icon.PNG(icon.App(256)), 0o600),
		os.WriteFile(filepath.Join(dir, "app.ico"), icon.ICO(windowsSizes()...), 0o600),
		os.WriteFile(filepath.Join(dir, "app.icns"), icns(), 0o644), //nolint:gosec // It keeps its mode in the app.
	)
}

func windowsSizes() (pictures []image.Image) {
	for _, size := range []int{16, 24, 32, 48, 64, 256} {
		pictures = append(pictures, icon.App(size))
	}
	return pictures
}

// icns is a chunk of chunks, each a PNG whose type says its size.
func icns() []byte {
	chunk := func(kind string, data []byte) []byte {
		return append(binary.BigEndian.AppendUint32([]byte(kind), uint32(8+len(data))), data...)
	}
	picture := func(kind string, size int) []byte { return chunk(kind, icon.PNG(icon.App(size))) }
	return chunk("icns", bytes.Join([][]byte{picture("ic11", 32), picture("ic07", 128), picture("ic08", 256), picture("ic09", 512)}, nil))
}

func stamp(program, release string) error {
	// Wails looks for the window's icon under this number.
	const iconID = winres.ID(3)
	var resources winres.ResourceSet
	drawn, err := winres.NewIconFromImages(windowsSizes())
	if err != nil {
		return err
	}
	var info version.Info
	info.SetFileVersion(release)
	info.SetProductVersion(release)
	err = errors.Join(
		resources.SetIcon(iconID, drawn),
		info.Set(version.LangDefault, version.ProductName, "Studio Sidecar"),
		info.Set(version.LangDefault, version.FileDescription, "Studio Sidecar"),
	)
	if err != nil {
		return err
	}
	resources.SetVersionInfo(info)
	resources.SetManifest(winres.AppManifest{DPIAwareness: winres.DPIPerMonitorV2, UseCommonControlsV6: true, LongPathAware: true})

	bare, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	var stamped bytes.Buffer
	if err := resources.WriteToEXE(&stamped, bytes.NewReader(bare)); err != nil {
		return err
	}
	return os.WriteFile(program, stamped.Bytes(), 0o600)
}
