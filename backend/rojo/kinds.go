package rojo

import (
	"slices"
	"strings"
)

// Kind is what Rojo makes of a file. The values are those of a sync rule's "use".
type Kind string

const (
	serverScript Kind = "serverScript"
	clientScript Kind = "clientScript"
	moduleScript Kind = "moduleScript"
	pluginScript Kind = "pluginScript"
	csvTable     Kind = "csv"
	jsonModel    Kind = "jsonModel"
	binaryModel  Kind = "rbxm"
	xmlModel     Kind = "rbxmx"
	nested       Kind = "project"
	ignored      Kind = "ignore"
)

// leaf is the instance that a file of one kind becomes.
type leaf struct {
	class, runContext string
	isSource          bool
}

func leafOf(kind Kind, legacyScripts bool) (leaf, bool) {
	switch {
	case kind == moduleScript:
		return leaf{"ModuleScript", "", true}, true
	case kind == "legacyServerScript", kind == serverScript && legacyScripts:
		return leaf{"Script", "Legacy", true}, true
	case kind == "legacyClientScript", kind == clientScript && legacyScripts:
		return leaf{"LocalScript", "", true}, true
	case kind == "runContextServerScript", kind == serverScript:
		return leaf{"Script", "Server", true}, true
	case kind == "runContextClientScript", kind == clientScript:
		return leaf{"Script", "Client", true}, true
	case kind == pluginScript:
		return leaf{"Script", "Plugin", true}, true
	case kind == "json", kind == "toml", kind == "yaml":
		return leaf{class: "ModuleScript"}, true
	case kind == csvTable:
		return leaf{class: "LocalizationTable"}, true
	case kind == "text":
		return leaf{class: "StringValue"}, true
	default:
		return leaf{}, false
	}
}

func (k Kind) known() bool {
	_, isLeaf := leafOf(k, true)
	return isLeaf || slices.Contains([]Kind{jsonModel, binaryModel, xmlModel, nested, ignored}, k)
}

type ending struct {
	text string
	kind Kind
}

// endings are Rojo's built-in rules. The first match wins.
var endings = []ending{
	{".server.luau", serverScript}, {".server.lua", serverScript},
	{".client.luau", clientScript}, {".client.lua", clientScript},
	{".plugin.luau", pluginScript}, {".plugin.lua", pluginScript},
	{".luau", moduleScript}, {".lua", moduleScript},
	{".project.json", nested}, {".project.jsonc", nested},
	{".model.json", jsonModel}, {".model.jsonc", jsonModel},
	{".meta.json", ignored}, {".meta.jsonc", ignored},
	{".json", "json"}, {".jsonc", "json"}, {".toml", "toml"}, {".yml", "yaml"}, {".yaml", "yaml"},
	{".csv", csvTable}, {".txt", "text"}, {".rbxmx", xmlModel}, {".rbxm", binaryModel},
}

// initFiles stand for their folder, in order of priority.
var initFiles = []string{
	"init.luau", "init.lua", "init.server.luau", "init.server.lua", "init.client.luau", "init.client.lua",
	"init.plugin.lua", "init.plugin.luau", "init.csv",
}

func builtInMeaning(fileName string) (kind Kind, name string) {
	for _, rule := range endings {
		if name, ok := strings.CutSuffix(fileName, rule.text); ok {
			return rule.kind, name
		}
	}
	return ignored, ""
}

// NameOf is the name that the built-in rules give the instance of a file, or "" when they make none.
func NameOf(fileName string) string {
	if kind, name := builtInMeaning(fileName); kind != ignored && !slices.Contains(initFiles, fileName) {
		return name
	}
	return ""
}

// services are those whose name does not end in Service or Provider.
var services = []string{
	"Workspace", "Players", "Lighting", "ReplicatedFirst", "ReplicatedStorage", "ServerStorage", "StarterGui",
	"StarterPack", "StarterPlayer", "Teams", "Chat", "CoreGui", "CorePackages", "Debris", "Geometry", "Selection",
	"Stats", "ScriptContext", "NetworkClient", "NetworkServer", "AvatarSettings", "Visit",
}

// ImpliedClass is the class that Rojo gives a project node by its name and its parent's class, or "".
func ImpliedClass(parentClass, name string) string {
	isService := slices.Contains(services, name) || strings.HasSuffix(name, "Service") || strings.HasSuffix(name, "Provider")
	switch {
	case parentClass == "DataModel" && isService,
		parentClass == "StarterPlayer" && (name == "StarterPlayerScripts" || name == "StarterCharacterScripts"),
		parentClass == "Workspace" && name == "Terrain":
		return name
	default:
		return ""
	}
}
