package clients

import (
	"path/filepath"
	"regexp"
	"strings"

	"studio-sidecar/backend/problem"
)

// checkProgram refuses a path that will soon be gone, which would leave the client with a dead entry.
func (m Machine) checkProgram() error {
	const install = "Move Studio Sidecar to a folder where it will stay, start it from there, and register again."
	const drag = "Drag Studio Sidecar to Applications in Finder, open it from there, and register again."
	refuse := func(where, fix string) error {
		return problem.Refuse("temporary_path", "Studio Sidecar is running from %s (%s), which will not last.", where, m.Program).WithFix("%s", fix)
	}
	for _, rule := range []struct{ pattern, where, fix string }{
		{`/go-build\d*/(b\d+|[0-9a-f]{2})/`, "a folder of `go run`", "Build it with `go run ./build bin`, and register with build/bin/studio-sidecar."},
		{`/AppTranslocation/`, "a copy that macOS made of a download", drag},
		{`^/Volumes/[^/]+/[^/]+\.app/`, "a disk image", drag},
		{`(?i)/Temp/([^/]*\.zip(\.\w+)?|Rar\$[^/]*|7zO[0-9A-F]+)/`, "inside an archive", "Extract the archive to a folder where it will stay, start it from there, and register again."},
	} {
		if regexp.MustCompile(rule.pattern).MatchString(slashed(m.Program)) {
			return refuse(rule.where, rule.fix)
		}
	}
	// A throwaway home is as short-lived as the program, so nothing is left pointing at it.
	if m.isTemporary(m.Program) && !m.isTemporary(m.Home) {
		return refuse("the temporary folder", install)
	}
	if !exists(m.Program) {
		return problem.Refuse("program_missing", "The program that clients start is missing: %s.", m.Program).WithFix("Install Studio Sidecar again.")
	}
	return nil
}

func (m Machine) isTemporary(path string) bool {
	folders := []string{m.Temp}
	if m.OS != "windows" {
		folders = append(folders, "/tmp", "/var/tmp")
	}
	canonical := func(path string) string {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved
		}
		return strings.ToLower(strings.TrimSuffix(slashed(path), "/")) + "/"
	}
	for _, folder := range folders {
		if folder != "" && strings.HasPrefix(canonical(path), canonical(folder)) {
			return true
		}
	}
	return false
}
