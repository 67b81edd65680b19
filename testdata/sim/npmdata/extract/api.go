package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	comment        = regexp.MustCompile(`(?s)/\*.*?\*/`)
	interfaceBlock = regexp.MustCompile(`(?ms)^interface (\w+)(?:<[^\n]*?>)?(?: extends (\w+)[^\n]*)? \{\n(.*?)^\}`)
	memberLine     = regexp.MustCompile(`(?m)^(?:    |\t)(readonly |get |set )?(\w+)([(<:].*)$`)
	enumBlock      = regexp.MustCompile(`(?ms)^    export namespace (\w+) \{\n(.*?)^    \}`)
	enumItem       = regexp.MustCompile(`Name: "(\w+)";\s+Value: (-?\d+);`)
	brickColors    = regexp.MustCompile(`(?s)interface BrickColorsByNumber \{(.*?)\}`)
	plainType      = regexp.MustCompile(`^[\w.]+$`)
)

// member is a property (kind is its type), a "method", an "event" or a "callback".
type member struct {
	kind string
	// Who may read and write it: "any", "plugin" or "none".
	read, write string
}

type class struct {
	super   string
	members map[string]member
}

// describeAPI turns the TypeScript declarations into one line for each class, enum and list.
func describeAPI(include string) ([]byte, error) {
	sources := map[string]string{}
	for _, name := range []string{"generated/None", "generated/PluginSecurity", "generated/enums", "roblox"} {
		text, err := os.ReadFile(filepath.Join(include, name+".d.ts"))
		if err != nil {
			return nil, err
		}
		sources[name] = comment.ReplaceAllString(strings.ReplaceAll(string(text), "\r", ""), "")
	}
	classes := map[string]*class{}
	addClasses(classes, sources["generated/None"], "any")
	addClasses(classes, sources["generated/PluginSecurity"], "plugin")

	lines := map[string]string{}
	for name, class := range classes {
		switch {
		case name == "Services" || name == "CreatableInstances":
			lines["list "+name] = strings.Join(slices.Sorted(maps.Keys(class.members)), " ")
		case name == "Object" || descendsFromObject(classes, name):
			lines["class "+name] = class.describe()
		}
	}
	addEnums(lines, sources["generated/enums"])
	lines["list BrickColors"] = strings.Join(strings.Fields(brickColors.FindStringSubmatch(sources["roblox"])[1]), " ")
	var out []byte
	for _, key := range slices.Sorted(maps.Keys(lines)) {
		out = fmt.Appendf(out, "%s\t%s\n", key, lines[key])
	}
	return out, nil
}

func addClasses(classes map[string]*class, source, level string) {
	// TypeScript has an Object of its own, so the declarations rename Roblox's.
	source = strings.ReplaceAll(source, "RBXObject", "Object")
	for _, block := range interfaceBlock.FindAllStringSubmatch(source, -1) {
		name := block[1]
		if classes[name] == nil {
			classes[name] = &class{super: block[2], members: map[string]member{}}
		}
		for _, line := range memberLine.FindAllStringSubmatch(block[3], -1) {
			classes[name].add(strings.TrimSpace(line[1]), line[2], line[3], level)
		}
	}
}

func (c *class) add(modifier, name, rest, level string) {
	if strings.HasPrefix(name, "_nominal") || rest == ": never;" {
		return
	}
	m, known := c.members[name]
	if !known {
		m = member{kind: kindOf(modifier, rest), read: level, write: "none"}
	}
	if m.write == "none" && (modifier == "" || modifier == "set") {
		m.write = level
	}
	c.members[name] = m
}

func kindOf(modifier, rest string) string {
	if rest[0] != ':' && modifier == "" {
		return "method"
	}
	_, declared, _ := strings.Cut(rest, ": ")
	declared, optional := strings.CutSuffix(strings.TrimRight(declared, ");"), " | undefined")
	switch {
	case strings.HasPrefix(declared, "RBXScriptSignal"):
		return "event"
	case strings.Contains(declared, "=>") || declared == "Callback":
		return "callback"
	case !plainType.MatchString(declared):
		return "unknown"
	case optional:
		return declared + "?"
	}
	return declared
}

func descendsFromObject(classes map[string]*class, name string) bool {
	for classes[name] != nil && name != "Object" {
		name = classes[name].super
	}
	return name == "Object"
}

// describe gives the superclass ("-" for none), then each member as name:kind:read:write.
func (c *class) describe() string {
	words := []string{c.super}
	if c.super == "" {
		words[0] = "-"
	}
	for _, name := range slices.Sorted(maps.Keys(c.members)) {
		m := c.members[name]
		words = append(words, strings.Join([]string{name, m.kind, m.read, m.write}, ":"))
	}
	return strings.Join(words, " ")
}

func addEnums(lines map[string]string, source string) {
	var names []string
	for _, block := range enumBlock.FindAllStringSubmatch(source, -1) {
		var items []string
		for _, item := range enumItem.FindAllStringSubmatch(block[2], -1) {
			items = append(items, item[1]+":"+item[2])
		}
		lines["enum "+block[1]] = strings.Join(items, " ")
		names = append(names, block[1])
	}
	lines["list Enums"] = strings.Join(names, " ")
}
