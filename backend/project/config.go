package project

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"studio-sidecar/backend/jsonfile"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/store"
)

const format = 1

// Config is the content of .sidecar/project.jsonc. Paths are relative to the project's folder.
type Config struct {
	Schema  string `json:"$schema,omitempty"`
	Version int    `json:"version" jsonschema:"The format of this file: 1."`
	NamedPlaces
	Rojo          []RojoConfig `json:"rojo,omitempty" jsonschema:"The Rojo project files. With none, everything in the places belongs to Studio."`
	RojoCommand   []string     `json:"rojoCommand,omitempty" jsonschema:"The program that stands for rojo, then any arguments that go before serve."`
	SyncTimeoutMs int          `json:"syncTimeoutMs,omitempty" jsonschema:"How long to wait for Rojo to bring a changed file to Studio. Default 7500."`
	Ownership     Ownership    `json:"ownership,omitzero"`
	Permissions   Permissions  `json:"permissions,omitzero" jsonschema:"Limits for agents in this project. They only ever tighten the person's settings."`
	Validation    Validation   `json:"validation,omitzero"`
	Scenarios     Scenarios    `json:"scenarios,omitzero"`
}

// NamedPlaces are places as the configuration lists them.
type NamedPlaces struct {
	PlaceIDs   []WrittenID `json:"placeIds,omitempty" jsonschema:"Place ids or links."`
	PlaceFiles []string    `json:"placeFiles,omitempty" jsonschema:"Local .rbxl or .rbxlx files."`
}

// WrittenID is a place id as a number, as text or as a link.
type WrittenID string

// UnmarshalJSON keeps the text, which is checked later, when its line is known.
func (id *WrittenID) UnmarshalJSON(data []byte) error {
	*id = WrittenID(data)
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(id))
	}
	return nil
}

// RojoConfig is one Rojo project file. Without places of its own it has the project's.
type RojoConfig struct {
	File string `json:"file"`
	NamedPlaces
	Port      uint16   `json:"port,omitempty" jsonschema:"Instead of the file's servePort."`
	ServeArgs []string `json:"serveArgs,omitempty" jsonschema:"More arguments for rojo serve."`
}

// Ownership refines who may change what.
type Ownership struct {
	StudioOwnedRoots []string `json:"studioOwnedRoots,omitempty" jsonschema:"Instances, such as game.Workspace.Map, below which whatever Rojo does not make belongs to Studio."`
	Generated        []string `json:"generated,omitempty" jsonschema:"Globs of files that a build writes, besides out, dist and build."`
	Packages         []string `json:"packages,omitempty" jsonschema:"Globs of files that a package manager writes, besides Wally's, pesde's and npm's."`
	RequireHash      *bool    `json:"requireHash,omitempty" jsonschema:"Whether replacing a file that Rojo syncs needs expectedSha256. Default true."`
}

// Permissions tighten the gate for connections to the project.
type Permissions struct {
	Profile string   `json:"profile,omitempty" jsonschema:"The loosest profile that applies here: observe, develop or autonomous."`
	Deny    []string `json:"deny,omitempty" jsonschema:"Tools that are refused."`
	Ask     []string `json:"ask,omitempty" jsonschema:"Tools that need approval every time."`
}

// Validation names the project's checks.
type Validation struct {
	Commands          []Command           `json:"commands,omitempty"`
	Profiles          map[string][]string `json:"profiles,omitempty" jsonschema:"Lists of command names."`
	DefaultProfile    string              `json:"defaultProfile,omitempty" jsonschema:"Without one, every command runs."`
	MaxOutputChars    int                 `json:"maxOutputChars,omitempty" jsonschema:"How much of each command's output is kept. Default 8000."`
	RollBackOnFailure bool                `json:"rollBackOnFailure,omitempty" jsonschema:"Undo a file transaction whose validation fails."`
}

// Command is one check. It runs in the project's folder, without a shell.
type Command struct {
	Name              string            `json:"name"`
	Command           string            `json:"command"`
	Args              []string          `json:"args,omitempty"`
	TimeoutMs         int               `json:"timeoutMs,omitempty" jsonschema:"Default 120000."`
	ContinueOnFailure bool              `json:"continueOnFailure,omitempty"`
	Env               map[string]string `json:"env,omitempty"`
}

// Scenarios says where playtests are kept, and gives their defaults.
type Scenarios struct {
	Directory             string `json:"directory,omitempty" jsonschema:"Default .sidecar/scenarios."`
	ArtifactsDirectory    string `json:"artifactsDirectory,omitempty" jsonschema:"Default .sidecar/artifacts."`
	DefaultTimeoutMs      int    `json:"defaultTimeoutMs,omitempty"`
	FailOnConsoleErrors   *bool  `json:"failOnConsoleErrors,omitempty"`
	FailOnConsoleWarnings *bool  `json:"failOnConsoleWarnings,omitempty"`
}

func readConfig(path string) (config Config, err error) {
	doc, err := jsonfile.Read(path)
	if err != nil {
		return config, err
	}
	var versioned struct{ Version int }
	if doc.DecodeKnown(doc.Root, &versioned) == nil && versioned.Version > format {
		return config, store.NewerFormat(path, versioned.Version)
	}
	if err := doc.Decode(doc.Root, &config); err != nil {
		return config, err
	}
	return config, config.check(doc)
}

// check finds what the types cannot. A misspelt restriction must not pass as none.
func (c *Config) check(doc *jsonfile.Document) error {
	if err := checkIDs(doc, c.PlaceIDs, "placeIds"); err != nil {
		return err
	}
	for i, entry := range c.Rojo {
		if entry.File == "" {
			return doc.Find("rojo", i).Fault(`a Rojo project needs its "file"`)
		}
		if err := checkIDs(doc, entry.PlaceIDs, "rojo", i, "placeIds"); err != nil {
			return err
		}
	}
	if profile := c.Permissions.Profile; !slices.Contains([]string{"", "observe", "develop", "autonomous"}, profile) {
		return doc.Find("permissions", "profile").Fault("the profile %q is not observe, develop or autonomous", profile)
	}
	for _, pattern := range slices.Concat(c.Ownership.Generated, c.Ownership.Packages) {
		if !doublestar.ValidatePattern(slashed(pattern)) {
			return doc.Find("ownership").Fault("%q is not a valid glob", pattern)
		}
	}
	for _, dir := range []string{c.Scenarios.Directory, c.Scenarios.ArtifactsDirectory} {
		if dir != "" && !filepath.IsLocal(slashed(dir)) {
			return doc.Find("scenarios").Fault("%q is not a folder inside the project", dir)
		}
	}
	return c.Validation.check(doc)
}

func checkIDs(doc *jsonfile.Document, ids []WrittenID, steps ...any) error {
	for i, written := range ids {
		if _, err := place.ParseID(string(written)); err != nil {
			return doc.Find(append(steps, i)...).Fault("%q is not a place id", written)
		}
	}
	return nil
}

func (v Validation) check(doc *jsonfile.Document) error {
	named := map[string]bool{}
	for i, command := range v.Commands {
		if command.Name == "" || command.Command == "" || named[command.Name] {
			return doc.Find("validation", "commands", i).Fault(`each check needs a "command" and a "name" of its own`)
		}
		named[command.Name] = true
	}
	for profile, names := range v.Profiles {
		if i := slices.IndexFunc(names, func(name string) bool { return !named[name] }); i >= 0 {
			return doc.Find("validation", "profiles", profile, i).Fault("no command is named %q", names[i])
		}
	}
	if _, found := v.Profiles[v.DefaultProfile]; !found && v.DefaultProfile != "" && v.DefaultProfile != "default" {
		return doc.Find("validation", "defaultProfile").Fault("no profile is named %q", v.DefaultProfile)
	}
	return nil
}

// slashed reads a path that was written on any system.
func slashed(written string) string { return strings.ReplaceAll(written, `\`, "/") }
