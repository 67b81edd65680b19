package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// oldestMacOS is the oldest that Go runs on.
const oldestMacOS = "12.0"

// bundle is an app for macOS. platform/layout knows where the two lie.
type bundle struct {
	path, id, program string
	hiddenFromDock    bool
}

// packageMac makes the universal app, in a disk image.
func (r release) packageMac() error {
	for _, arch := range []string{"amd64", "arm64"} {
		if err := r.compile(filepath.Join(r.work, arch), "darwin", arch); err != nil {
			return err
		}
	}
	volume := filepath.Join(r.work, "volume")
	app := filepath.Join(volume, "Studio Sidecar.app")
	// The inner one first, because the outer one's signature covers it.
	for _, b := range []bundle{
		{filepath.Join(app, "Contents", "Helpers", "Studio Sidecar Tray.app"), "app.studio-sidecar.tray", "studio-sidecar", true},
		{app, "app.studio-sidecar", "studio-sidecar-window", false},
	} {
		if err := r.buildBundle(b); err != nil {
			return err
		}
	}
	if err := os.Symlink("/Applications", filepath.Join(volume, "Applications")); err != nil {
		return err
	}
	image := r.output("macos-universal.dmg")
	if err := (shell{}).quietly("hdiutil", "create", "-volname", "Studio Sidecar", "-srcfolder", volume, "-format", "UDZO", image); err != nil {
		return err
	}
	return notarise(image)
}

func (r release) buildBundle(b bundle) error {
	in := func(path string) string { return filepath.Join(b.path, "Contents", path) }
	err := errors.Join(
		r.fill("Info.plist", in("Info.plist"), "{{id}}", b.id, "{{program}}", b.program,
			"{{oldest}}", oldestMacOS, "{{hiddenFromDock}}", fmt.Sprintf("<%t/>", b.hiddenFromDock)),
		copyFile(filepath.Join(r.work, "app.icns"), in("Resources/app.icns")),
		r.copyLicences(in("Resources")),
		os.MkdirAll(in("MacOS"), 0o755),
		shell{}.run("lipo", "-create", "-output", in("MacOS/"+b.program),
			filepath.Join(r.work, "amd64", b.program), filepath.Join(r.work, "arm64", b.program)),
	)
	if err != nil {
		return err
	}
	if identity := os.Getenv("MACOS_SIGNING_IDENTITY"); identity != "" {
		return shell{}.run("codesign", "--force", "--timestamp", "--options", "runtime", "--sign", identity, b.path)
	}
	// Apple silicon runs nothing without a signature, but accepts one that names nobody.
	return shell{}.run("codesign", "--force", "--sign", "-", b.path)
}

func notarise(image string) error {
	identity, profile := os.Getenv("MACOS_SIGNING_IDENTITY"), os.Getenv("MACOS_NOTARY_PROFILE")
	if identity == "" {
		fmt.Println("Not signed, because MACOS_SIGNING_IDENTITY is not set.")
		return nil
	}
	if err := (shell{}).run("codesign", "--timestamp", "--sign", identity, image); err != nil || profile == "" {
		return err
	}
	if err := (shell{}).run("xcrun", "notarytool", "submit", image, "--keychain-profile", profile, "--wait"); err != nil {
		return err
	}
	return shell{}.run("xcrun", "stapler", "staple", image)
}
