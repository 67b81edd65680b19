package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// packageWindows makes the portable zip and the installer.
func (r release) packageWindows() error {
	folder := filepath.Join(r.work, "windows", "Studio Sidecar")
	if err := errors.Join(r.compile(folder, "windows", "amd64"), r.copyLicences(folder)); err != nil {
		return err
	}
	for _, name := range []string{"studio-sidecar.exe", "studio-sidecar-window.exe"} {
		program := filepath.Join(folder, name)
		if err := artwork("stamp", program, r.version); err != nil {
			return err
		}
		if err := signForWindows(program); err != nil {
			return err
		}
	}
	return errors.Join(zipFolder(filepath.Dir(folder), r.output("windows-amd64-portable.zip")), r.buildInstaller(folder))
}

func (r release) buildInstaller(programs string) error {
	if err := installDebian([]string{"nsis"}); err != nil {
		return err
	}
	if _, err := exec.LookPath("makensis"); err != nil {
		return errors.New("the installer needs NSIS 3: install it (winget install NSIS.NSIS), and put makensis on PATH")
	}
	wails, err := shell{}.lines("go", "list", "-m", "-f", "{{.Dir}}", "github.com/wailsapp/wails/v2")
	if err != nil {
		return err
	}
	// NSIS for Windows comes with 32-bit stubs only, and Debian's 64-bit Wine runs only the others.
	target := "amd64-unicode"
	if runtime.GOOS == "windows" {
		target = "x86-unicode"
	}
	installer := r.output("windows-amd64-setup.exe")
	err = shell{}.quietly("makensis", "-WX", "-XTarget "+target,
		"-DVERSION="+r.version, "-DPROGRAMS="+programs, "-DICON="+filepath.Join(r.work, "app.ico"), "-DOUTPUT="+installer,
		"-DWEBVIEW2="+filepath.Join(wails[0], "internal", "webview2runtime", "MicrosoftEdgeWebview2Setup.exe"),
		filepath.Join(installersDir, "setup.nsi"))
	if err != nil {
		return err
	}
	return signForWindows(installer)
}

// signForWindows signs a program in place, if a certificate is given. A failure never repeats the password.
func signForWindows(program string) error {
	certificate, password := os.Getenv("WINDOWS_CERTIFICATE"), os.Getenv("WINDOWS_CERTIFICATE_PASSWORD")
	timestamps := os.Getenv("WINDOWS_TIMESTAMP_URL")
	if certificate == "" {
		fmt.Println("Not signed, because WINDOWS_CERTIFICATE is not set:", filepath.Base(program))
		return nil
	}
	if runtime.GOOS == "windows" {
		argv := []string{"signtool", "sign", "/fd", "sha256", "/f", certificate, "/p", password}
		if timestamps != "" {
			argv = append(argv, "/tr", timestamps, "/td", "sha256")
		}
		return shell{}.run(append(argv, program)...)
	}
	if err := installDebian([]string{"osslsigncode"}); err != nil {
		return err
	}
	signed := program + ".signed"
	argv := []string{"osslsigncode", "sign", "-h", "sha256", "-pkcs12", certificate, "-pass", password, "-in", program, "-out", signed}
	if timestamps != "" {
		argv = append(argv, "-ts", timestamps)
	}
	if err := (shell{}).run(argv...); err != nil {
		return err
	}
	return os.Rename(signed, program)
}

func zipFolder(folder, path string) error {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	if err := errors.Join(archive.AddFS(os.DirFS(folder)), archive.Close()); err != nil {
		return err
	}
	return writeFile(path, packed.Bytes(), 0o644)
}
