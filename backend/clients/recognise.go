package clients

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"studio-sidecar/backend/clients/textedit"
	"studio-sidecar/backend/install"
)

// originalPackage is the Node.js program that this one replaces.
const originalPackage = "studio-sidecar-mcp"

// survey is what a list of servers holds that concerns us.
type survey struct {
	// ours is set when our name is taken by anything but the original.
	ours bool
	// originals and builtIn are entries' names.
	originals, builtIn []string
}

func (s survey) any() bool { return s.ours || len(s.originals) > 0 || len(s.builtIn) > 0 }

func (d dialect) survey(servers textedit.Table) survey {
	var found survey
	for _, name := range textedit.Keys(servers) {
		entry, _ := servers[name].(textedit.Table)
		line := commandLine(entry)
		switch {
		case startsOriginal(name, line):
			found.originals = append(found.originals, name)
		case name == EntryName:
			found.ours = true
		case startsBuiltIn(line) && !switchedOff(entry):
			found.builtIn = append(found.builtIn, name)
		}
	}
	return found
}

func switchedOff(entry textedit.Table) bool {
	return entry["enabled"] == false || entry["disabled"] == true
}

// programName is a path's last part in lower case, without Windows' extensions.
func programName(word string) string {
	name := path.Base(strings.ToLower(slashed(strings.Trim(word, `"' `))))
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}

// startsOriginal must not match another server that is merely given the original's folder.
func startsOriginal(name string, line []string) bool {
	if len(line) == 0 || programName(line[0]) == EntryName {
		return false
	}
	// A shell's command is one argument with the package among its words.
	for word := range strings.FieldsSeq(strings.Join(line, " ")) {
		if scope, rest, scoped := strings.Cut(word, "/"); scoped && strings.HasPrefix(scope, "@") {
			word = rest
		}
		if bare, _, _ := strings.Cut(word, "@"); bare == originalPackage {
			return true
		}
	}
	return programName(line[0]) == originalPackage || slices.ContainsFunc(line, func(script string) bool {
		checkout, found := strings.CutSuffix(slashed(script), "dist/index.js")
		if !found {
			return false
		}
		packageName, _ := peek(filepath.Join(checkout, "package.json"), "name").(string)
		return name == EntryName || strings.HasPrefix(path.Base(checkout), originalPackage) || path.Base(packageName) == originalPackage
	})
}

// startsBuiltIn recognises StudioMCP, started directly or through Roblox's mcp.bat.
func startsBuiltIn(line []string) bool {
	whole := strings.ToLower(slashed(strings.Join(line, " ")))
	if strings.Contains(whole, "/roblox") && (strings.Contains(whole, "/mcp.bat") || strings.Contains(whole, " mcp.bat")) {
		return true
	}
	for i, word := range line {
		// Past the first word, a bare name is more likely a folder than a program given to wine or a shell.
		isProgram := i == 0 || strings.Contains(whole, "roblox") || strings.HasSuffix(strings.ToLower(word), ".exe")
		if isProgram && install.IsStub(programName(word)) {
			return true
		}
	}
	return false
}
