package launch

import (
	"strings"

	"golang.org/x/sys/windows"
)

// RealFolders returns the variables that locate Studio's files, as the system knows them and
// not as a sandboxed client redirected or withheld them.
func RealFolders() map[string]string {
	var user windows.Token
	if err := windows.OpenProcessToken(windows.CurrentProcess(), windows.TOKEN_QUERY|windows.TOKEN_DUPLICATE, &user); err != nil {
		return nil
	}
	defer user.Close()
	login, err := user.Environ(false)
	if err != nil {
		return nil
	}
	folders := map[string]string{}
	for _, entry := range login {
		name, value, _ := strings.Cut(entry, "=")
		switch name = strings.ToUpper(name); name {
		case "LOCALAPPDATA", "APPDATA", "USERPROFILE", "PROGRAMFILES", "PROGRAMFILES(X86)", "SYSTEMROOT":
			folders[name] = value
		}
	}
	return folders
}
