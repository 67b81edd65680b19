//go:build unix

package loginitem

import (
	"errors"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"studio-sidecar/platform/atomicfile"
)

const agentLabel = "app.studio-sidecar.login"

// Disable removes the login item, if there is one.
func Disable() error {
	path, err := location()
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func location() (string, error) {
	if runtime.GOOS == "darwin" {
		home, err := os.UserHomeDir()
		return filepath.Join(home, "Library", "LaunchAgents", agentLabel+".plist"), err
	}
	config, err := os.UserConfigDir()
	return filepath.Join(config, "autostart", "studio-sidecar.desktop"), err
}

func read() (string, error) {
	path, err := location()
	if err != nil {
		return "", err
	}
	text, err := os.ReadFile(path)
	return string(text), err
}

func write(entry string) error {
	path, err := location()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, []byte(entry), 0o644)
}

func (c Command) entry() string {
	if runtime.GOOS == "darwin" {
		return c.launchAgent()
	}
	return c.desktopEntry()
}

// desktopEntry waits for the panel, without which the hub would show no tray.
func (c Command) desktopEntry() string {
	// A word is unescaped twice: as the file's text, and then as a quoted argument.
	escape := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`, "\n", `\n`)
	words := make([]string, len(c))
	for i, word := range c {
		words[i] = `"` + escape.Replace(word) + `"`
	}
	return `[Desktop Entry]
Type=Application
Name=Studio Sidecar
Icon=studio-sidecar
Exec=` + strings.Join(words, " ") + `
X-GNOME-Autostart-Delay=5
X-KDE-autostart-after=panel
`
}

func (c Command) launchAgent() string {
	var words strings.Builder
	for _, word := range c {
		words.WriteString("<string>" + html.EscapeString(word) + "</string>")
	}
	return `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>` + agentLabel + `</string>
<key>ProgramArguments</key><array>` + words.String() + `</array>
<key>RunAtLoad</key><true/>
<key>AbandonProcessGroup</key><true/>
</dict></plist>
`
}
