package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
)

// windowPackages are needed to build the window on Linux.
var windowPackages = []string{"gcc", "libc6-dev", "pkg-config", "libgtk-3-dev", "libwebkit2gtk-4.1-dev"}

// testPackages give the tests a desktop of their own.
var testPackages = []string{
	"xvfb", "xauth", "openbox", "xdotool", "imagemagick", "fonts-dejavu-core",
	"dbus", "dbus-x11", "libglib2.0-bin", "gnome-keyring", "at-spi2-core", "chromium",
}

// installDebian installs those of the packages that are missing. Windows and macOS need none of them.
func installDebian(packages []string) error {
	if runtime.GOOS != "linux" {
		return nil
	}
	if _, err := exec.LookPath("dpkg-query"); err != nil {
		fmt.Println("This system does not use Debian packages. It needs its own versions of:", strings.Join(packages, " "))
		return nil
	}
	installed, err := shell{}.lines("dpkg-query", "--show", "--showformat", "${db:Status-Status} ${Package}\n")
	if err != nil {
		return err
	}
	missing := slices.DeleteFunc(slices.Clone(packages), func(name string) bool {
		return slices.Contains(installed, "installed "+name)
	})
	if len(missing) == 0 {
		return nil
	}

	var asRoot []string
	if os.Geteuid() != 0 {
		if exec.Command("sudo", "-n", "true").Run() != nil {
			return fmt.Errorf("some packages are missing, and only root may install them. Run this, then try again:\n"+
				"  sudo apt-get update && sudo apt-get install --no-install-recommends %s", strings.Join(missing, " "))
		}
		asRoot = []string{"sudo", "-n"}
	}
	fmt.Println("Installing Debian packages:", strings.Join(missing, " "))
	apt := slices.Concat(asRoot, []string{"env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"})
	if err := (shell{}).quietly(slices.Concat(apt, []string{"update"})...); err != nil {
		return err
	}
	return shell{}.quietly(slices.Concat(apt, []string{"install", "--yes", "--no-install-recommends"}, missing)...)
}
