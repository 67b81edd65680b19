package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

const (
	distDir       = "build/dist"
	installersDir = "build/installers"
	checksumFile  = "SHA256SUMS"
	windowTags    = "desktop,production,webkit2_41"
)

// release is one run of the package task.
type release struct {
	version string
	// dist and work are absolute. Packages go in dist; work holds the icons, the licences and what is being packed.
	dist, work string
}

func buildPackages(names []string) error {
	r, err := newRelease()
	if err != nil {
		return err
	}
	steps, err := r.systems(names)
	if err != nil {
		return err
	}
	for _, dir := range []string{r.dist, r.work} {
		if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o755)); err != nil {
			return err
		}
	}
	if err := together(step{"frontend", buildFrontend}, buildProgram("artwork")); err != nil {
		return err
	}
	if err := errors.Join(artwork("icons", r.work), r.writeLicences()); err != nil {
		return err
	}
	if err := inTurn(steps...); err != nil {
		return err
	}
	return r.writeChecksums()
}

func newRelease() (r release, err error) {
	if r.version, err = releaseVersion(); err != nil {
		return r, err
	}
	root, err := os.Getwd()
	r.dist, r.work = filepath.Join(root, distDir), filepath.Join(root, "build", "cache", "package")
	return r, err
}

func releaseVersion() (string, error) {
	version := strings.TrimPrefix(os.Getenv("STUDIO_SIDECAR_VERSION"), "v")
	if version == "" {
		source, err := os.ReadFile("backend/version/version.go")
		if err != nil {
			return "", err
		}
		_, version, _ = strings.Cut(string(source), `Current = "`)
		version, _, _ = strings.Cut(version, `"`)
	}
	if !regexp.MustCompile(`^\d+\.\d+\.\d+$`).MatchString(version) {
		return "", fmt.Errorf("the version %q is not three numbers such as 1.2.0, which Windows and macOS need", version)
	}
	return version, nil
}

// systems picks the named systems, or all that this machine can build. Only the Windows window needs no C compiler.
func (r release) systems(names []string) ([]step, error) {
	windows := step{"windows", r.packageWindows}
	possible := map[string][]step{
		"linux":   {{"linux", r.packageLinux}, windows},
		"windows": {windows},
		"darwin":  {{"macos", r.packageMac}},
	}[runtime.GOOS]
	for _, name := range names {
		if !slices.ContainsFunc(possible, func(s step) bool { return s.name == name }) {
			return nil, fmt.Errorf("%q cannot be packaged here: linux needs Linux, macos needs a Mac, and windows needs Windows or Linux", name)
		}
	}
	return slices.DeleteFunc(possible, func(s step) bool { return len(names) > 0 && !slices.Contains(names, s.name) }), nil
}

// compile builds both programs into dir.
func (r release) compile(dir, goos, goarch string) error {
	flags := "-s -w -X studio-sidecar/backend/version.Current=" + r.version
	target := shell{}.with("GOOS="+goos, "GOARCH="+goarch)
	light, window, windowFlags, suffix := target.with("CGO_ENABLED=0"), target.with("CGO_ENABLED=1"), flags, ""
	switch goos {
	case "windows":
		window, windowFlags, suffix = light, flags+" -H windowsgui", ".exe"
	case "darwin":
		light = window.with("MACOSX_DEPLOYMENT_TARGET=" + oldestMacOS)
		window = light.with("CGO_LDFLAGS=-framework UniformTypeIdentifiers")
	}
	if err := light.run("go", "build", "-ldflags", flags, "-o", filepath.Join(dir, "studio-sidecar"+suffix), "."); err != nil {
		return err
	}
	return window.run("go", "build", "-tags", windowTags, "-ldflags", windowFlags, "-o", filepath.Join(dir, "studio-sidecar-window"+suffix), ".")
}

func artwork(args ...string) error {
	return shell{}.run(append([]string{programPath("artwork")}, args...)...)
}

// output is the path of a package, such as studio-sidecar-1.2.0-linux-amd64.tar.gz.
func (r release) output(ending string) string {
	return filepath.Join(r.dist, "studio-sidecar-"+r.version+"-"+ending)
}

func (r release) copyLicences(dir string) error {
	return errors.Join(
		copyFile("LICENSE", filepath.Join(dir, "LICENSE.txt")),
		copyFile(filepath.Join(r.work, licenceFile), filepath.Join(dir, licenceFile)),
	)
}

// fill writes a file of build/installers with each {{name}} replaced. The values come as name, value, name, value.
func (r release) fill(template, path string, values ...string) error {
	text, err := os.ReadFile(filepath.Join(installersDir, template))
	if err != nil {
		return err
	}
	filled := strings.NewReplacer(append(values, "{{version}}", r.version)...).Replace(string(text))
	return writeFile(path, []byte(filled), 0o644)
}

func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeFile(to, data, info.Mode().Perm())
}

func writeFile(path string, data []byte, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, mode)
}

func (r release) writeChecksums() error {
	packages, err := os.ReadDir(r.dist)
	if err != nil {
		return err
	}
	var sums strings.Builder
	for _, entry := range packages {
		data, err := os.ReadFile(filepath.Join(r.dist, entry.Name()))
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), entry.Name())
		fmt.Printf("%s/%s (%.1f MB)\n", distDir, entry.Name(), float64(len(data))/1e6)
	}
	return writeFile(filepath.Join(r.dist, checksumFile), []byte(sums.String()), 0o644)
}
