package project

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"studio-sidecar/backend/jsonfile"
	"studio-sidecar/backend/rojo"
	"studio-sidecar/backend/watch"
)

const piFile = ".pi/roblox.json"

// discover works out a configuration from what is in the folder.
func discover(dir string, inputs *watch.Inputs) (config Config, imported bool, err error) {
	if _, err := inputs.Stat(dir); err != nil {
		return config, false, jsonfile.Location{File: dir}.Fault("the project's folder has gone").WithFix("Bring it back, or remove the project.")
	}
	config = Config{Version: format, Rojo: placeProjects(dir, inputs)}
	if path := filepath.Join(dir, piFile); inputs.Exists(path) {
		return config, true, importPi(path, &config)
	}
	return config, false, nil
}

// placeProjects picks the files that describe places: each that names its own, and the default one.
// A file that does not say which place it is for, beside those, is taken for a test or build variant.
func placeProjects(dir string, inputs *watch.Inputs) []RojoConfig {
	entries, _ := os.ReadDir(dir)
	var chosen, others []RojoConfig
	for _, entry := range entries {
		if !rojo.IsProjectFile(entry.Name()) {
			continue
		}
		// A broken file is kept, so that it is reported and not mistaken for a game without Rojo.
		file, err := rojo.ReadProjectFile(filepath.Join(dir, entry.Name()), inputs)
		switch {
		case err == nil && !describesPlace(file, inputs):
		case strings.HasPrefix(entry.Name(), "default.project."), err == nil && (file.ServePlaceIDs != nil || file.PlaceID != 0):
			chosen = append(chosen, RojoConfig{File: entry.Name()})
		default:
			others = append(others, RojoConfig{File: entry.Name()})
		}
	}
	if chosen == nil {
		return others
	}
	return chosen
}

func describesPlace(file *rojo.ProjectFile, inputs *watch.Inputs) bool {
	if class, stated := file.Tree["$className"]; stated {
		return class == "DataModel"
	}
	tree, err := rojo.Resolve(file.Path(), inputs)
	return err != nil || tree.IsPlace()
}

// piConfig is what we take over from pi-roblox's configuration.
type piConfig struct {
	Mode, ProjectFile string
	ExpectedPlaceIDs  []WrittenID
	Studio            struct {
		DeniedTools, AlwaysAskTools []string
		SyncTimeoutMs               int
	}
	Rojo struct {
		Binary                                string
		GeneratedPatterns, DependencyPatterns []string
		Server                                struct {
			Port      uint16
			ExtraArgs []string
		}
	}
	Ownership struct {
		StudioOwnedRoots           []string
		RequireHashForMappedWrites *bool
	}
	Permissions struct{ Profile string }
	Validation  Validation
	Scenarios   Scenarios
	Checkpoints struct{ AutoRollbackOnValidationFailure bool }
}

func importPi(path string, config *Config) error {
	doc, err := jsonfile.Read(path)
	if err != nil {
		return err
	}
	pi := piConfig{Scenarios: Scenarios{Directory: ".pi/roblox/scenarios"}}
	if err := doc.DecodeKnown(doc.Root, &pi); err != nil {
		return err
	}
	switch {
	case pi.Mode == "studio-only":
		config.Rojo = nil
	case pi.ProjectFile != "":
		config.Rojo = []RojoConfig{{File: pi.ProjectFile}}
	}
	if len(config.Rojo) == 1 {
		config.Rojo[0].Port, config.Rojo[0].ServeArgs = pi.Rojo.Server.Port, pi.Rojo.Server.ExtraArgs
	}
	if pi.Rojo.Binary != "" && pi.Rojo.Binary != "rojo" {
		config.RojoCommand = []string{pi.Rojo.Binary}
	}
	config.PlaceIDs, config.SyncTimeoutMs = pi.ExpectedPlaceIDs, pi.Studio.SyncTimeoutMs
	config.Ownership = Ownership{
		StudioOwnedRoots: pi.Ownership.StudioOwnedRoots, RequireHash: pi.Ownership.RequireHashForMappedWrites,
		Generated: pi.Rojo.GeneratedPatterns, Packages: pi.Rojo.DependencyPatterns,
	}
	config.Permissions = Permissions{
		Profile: strings.TrimSuffix(pi.Permissions.Profile, "-local"),
		Deny:    withOurs(pi.Studio.DeniedTools), Ask: withOurs(pi.Studio.AlwaysAskTools),
	}
	config.Validation, config.Scenarios = pi.Validation, pi.Scenarios
	config.Validation.RollBackOnFailure = pi.Checkpoints.AutoRollbackOnValidationFailure
	return cmp.Or(checkIDs(doc, pi.ExpectedPlaceIDs, "expectedPlaceIds"), config.check(doc))
}

// withOurs adds our tools that do what a restricted one of Studio's does.
func withOurs(studioTools []string) []string {
	ours := map[string]string{
		"execute_luau": "roblox_luau_safe", "multi_edit": "roblox_edit_scripts", "start_stop_play": "roblox_playtest",
		"screen_capture": "roblox_capture", "get_console_output": "roblox_console",
	}
	tools := slices.Clone(studioTools)
	for _, name := range studioTools {
		if ours[name] != "" {
			tools = append(tools, ours[name])
		}
	}
	return tools
}
