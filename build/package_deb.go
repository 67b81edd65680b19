package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// packageLinux makes the tarball and the .deb.
func (r release) packageLinux() error {
	if err := installDebian(windowPackages); err != nil {
		return err
	}
	folder := filepath.Join(r.work, "linux", "studio-sidecar")
	if err := errors.Join(r.compile(folder, "linux", runtime.GOARCH), r.copyLicences(folder)); err != nil {
		return err
	}
	tarball := r.output("linux-" + runtime.GOARCH + ".tar.gz")
	return errors.Join(
		shell{dir: filepath.Dir(folder)}.run("tar", "--create", "--gzip", "--owner=0", "--group=0", "--file", tarball, "studio-sidecar"),
		r.buildDeb(folder),
	)
}

func (r release) buildDeb(programs string) error {
	root := filepath.Join(r.work, "deb")
	in := func(path string) string { return filepath.Join(root, path) }
	failures := []error{
		copyFile(filepath.Join(programs, "studio-sidecar"), in("usr/bin/studio-sidecar")),
		copyFile(filepath.Join(programs, "studio-sidecar-window"), in("usr/bin/studio-sidecar-window")),
		copyFile(filepath.Join(r.work, "app.png"), in("usr/share/icons/hicolor/256x256/apps/studio-sidecar.png")),
		copyFile("LICENSE", in("usr/share/doc/studio-sidecar/copyright")),
		copyFile(filepath.Join(r.work, licenceFile), in("usr/share/doc/studio-sidecar/"+licenceFile)),
		r.fill("studio-sidecar.desktop", in("usr/share/applications/studio-sidecar.desktop")),
		r.fill("control", in("DEBIAN/control"), "{{arch}}", runtime.GOARCH),
		r.fill("prerm", in("DEBIAN/prerm")),
		os.Chmod(in("DEBIAN/prerm"), 0o755), //nolint:gosec // dpkg runs it.
	}
	for name, path := range map[string]string{
		"bash": "usr/share/bash-completion/completions/studio-sidecar",
		"zsh":  "usr/share/zsh/vendor-completions/_studio-sidecar",
		"fish": "usr/share/fish/vendor_completions.d/studio-sidecar.fish",
	} {
		script, err := shell{}.command(filepath.Join(programs, "studio-sidecar"), "completion", name).Output()
		failures = append(failures, err, writeFile(in(path), script, 0o644))
	}
	// The builder's umask must not decide who can run the programs.
	if err := errors.Join(append(failures, shell{}.run("chmod", "-R", "go=rX", root))...); err != nil {
		return err
	}
	deb := filepath.Join(r.dist, fmt.Sprintf("studio-sidecar_%s_%s.deb", r.version, runtime.GOARCH))
	return shell{}.quietly("dpkg-deb", "--root-owner-group", "-Zgzip", "-z6", "--build", root, deb)
}
