package launch

import (
	"slices"
	"strings"
)

// Names are upper case here, because Windows ignores case and proxy variables come in both.
var (
	loginNames = []string{
		"HOME", "USER", "LOGNAME", "SHELL", "PATH", "TZ", "LANG", "LANGUAGE", "TMPDIR", "TMP", "TEMP",
		"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DESKTOP_SESSION", "__CF_USER_TEXT_ENCODING",
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR",
		"ROKIT_ROOT", "AFTMAN_ROOT", "FOREMAN_HOME",
		"WSLENV", "WSL_INTEROP", "WSL_DISTRO_NAME",
		"ALLUSERSPROFILE", "APPDATA", "COMPUTERNAME", "COMSPEC", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA",
		"NUMBER_OF_PROCESSORS", "OS", "PATHEXT", "PUBLIC", "SESSIONNAME", "SYSTEMDRIVE", "SYSTEMROOT",
		"USERDOMAIN", "USERNAME", "USERPROFILE", "WINDIR", "PROGRAMDATA", "PROGRAMW6432",
	}
	loginPrefixes = []string{
		"STUDIO_SIDECAR_", "LC_", "XDG_", "DBUS_", "GTK_", "GDK_", "WINE",
		"PROGRAMFILES", "COMMONPROGRAM", "PROCESSOR_",
	}
)

// LoginEnv keeps the login's own variables and STUDIO_SIDECAR_*, so that nothing a client
// was given, such as ROBLOX_API_KEY, reaches a program that other clients share.
func LoginEnv(environ []string) []string {
	kept := []string{}
	for _, entry := range environ {
		name, _, _ := strings.Cut(entry, "=")
		name = strings.ToUpper(name)
		hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
		if slices.Contains(loginNames, name) || slices.ContainsFunc(loginPrefixes, hasPrefix) {
			kept = append(kept, entry)
		}
	}
	return kept
}
