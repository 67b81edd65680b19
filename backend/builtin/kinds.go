package builtin

import (
	"strings"

	"studio-sidecar/backend/catalog"
)

// kind is what we know of one of Studio's tools. Its own hints are not trusted: store_image, for one, reads any file.
type kind struct {
	effect catalog.Effect
	// off tools hand work to Roblox's own AI.
	off bool
	// builds marks a tool that may change the place in ways of its own, and so gets a restore point.
	builds bool
	// files names the arguments that can hold local paths.
	files    []string
	keywords string
}

// The tools that need more than a pass through the gate.
const (
	executeLuau   = "execute_luau"
	multiEdit     = "multi_edit"
	insertAsset   = "insert_asset"
	startStopPlay = "start_stop_play"
	navigate      = "character_navigation"
	keyboardInput = "user_keyboard_input"
	mouseInput    = "user_mouse_input"
	listStudios   = "list_roblox_studios"
	// setActiveStudio is not offered: a call names its place itself.
	setActiveStudio = "set_active_studio"
)

func kinds() map[string]kind {
	read := func(keywords string) kind { return kind{effect: catalog.Read, keywords: keywords} }
	write := func(keywords string) kind { return kind{effect: catalog.Write, keywords: keywords} }
	permanent := func(keywords string, files ...string) kind {
		return kind{effect: catalog.Permanent, keywords: keywords, files: files}
	}
	return map[string]kind{
		listStudios:           read(""),
		"get_studio_state":    read("mode playing editing running datamodels"),
		"get_console_output":  read("log"),
		"script_read":         read(""),
		"script_grep":         read(""),
		"script_search":       read(""),
		"search_game_tree":    read(""),
		"inspect_instance":    read(""),
		"screen_capture":      read("screenshot camera"),
		"search_asset":        read("toolbox marketplace creator store free model find"),
		"http_get":            read("documentation"),
		"wait_job_finished":   read(""),
		"list_plugin_actions": read(""),
		"list_roblox_skills":  read(""),
		"get_roblox_skill":    read(""),
		"list_skills":         read(""),
		"skill":               read(""),
		executeLuau:           {effect: catalog.Code},
		multiEdit:             write(""),
		insertAsset:           write("toolbox marketplace creator store free model add"),
		startStopPlay:         write("playtest mode begin end"),
		navigate:              write("walk move player avatar go position"),
		keyboardInput:         write("press key type jump simulate"),
		mouseInput:            write("click button scroll simulate"),
		"open_plugin":         write(""),
		"upload_image":        permanent("", "imagePaths"),
		"store_image":         permanent("", "filePath"),
		"open_cloud_invoke":   permanent("api rest endpoint request datastore", "files"),
		"save_place":          permanent("persist work"),
		"video_capture":       permanent("record"),
		"create_skill":        permanent(""),
		"edit_skill":          permanent(""),
		"submit_feedback":     permanent(""),
		"segment_mesh":        {effect: catalog.Permanent, builds: true},
		"auto_setup_avatar":   {effect: catalog.Permanent, builds: true, keywords: "rig"},
		"subagent":            {effect: catalog.Permanent, off: true, builds: true, keywords: "delegate assistant"},
	}
}

// classify treats a tool that we do not know as permanent, so it asks until the person allows it by name.
func classify(name string) (_ kind, known bool) {
	if found, known := kinds()[name]; known {
		return found, true
	}
	if strings.HasPrefix(name, "generate_") {
		return kind{effect: catalog.Permanent, off: true, builds: true, keywords: "ai prompt 3d"}, true
	}
	return kind{effect: catalog.Permanent, builds: true}, false
}
