// Package tools is the list of StudioMCP's tools and their schemas.
package tools

// Tool is an entry of tools/list.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	InputSchema Schema `json:"inputSchema"`
}

// ForClient returns the tools as a stub lists them: with studio_id, or else with set_active_studio.
func ForClient(toolSet string, takeStudioID bool) []Tool {
	list := InStudio(toolSet)
	studioID := Schema{Type: "string"}
	if takeStudioID {
		for i := range list {
			list[i].InputSchema.Properties["studio_id"] = studioID
			list[i].InputSchema.Required = append(list[i].InputSchema.Required, "studio_id")
		}
	} else {
		list = append(list, Tool{"set_active_studio", "Chooses the Studio that later calls go to.", object(fields{"studio_id": studioID}, "studio_id")})
	}
	return append(list, Tool{"list_roblox_studios", "Lists the connected Roblox Studio instances.", object(fields{})})
}

// InStudio returns the tools that Studio itself runs, for a value of the tool-set switch.
func InStudio(toolSet string) []Tool {
	list := append(placeTools(), playTools()...)
	list = append(list, cloudTools()...)
	if toolSet != "older" {
		list = append(list, newestTools()...)
	}
	if toolSet == "extra" {
		list = append(list, Tool{"polish_place", "A tool from a later Studio. It adds a Folder to Workspace.", object(fields{})})
	}
	return list
}

func scalars() (text, number, integer, boolean Schema) {
	return Schema{Type: "string"}, Schema{Type: "number"}, Schema{Type: "integer"}, Schema{Type: "boolean"}
}

func placeTools() []Tool {
	text, number, integer, boolean := scalars()
	anyDataModel := oneOf("Edit", "Client", "Server")
	edit := object(fields{"old_string": text, "new_string": text, "replace_all": boolean}, "old_string", "new_string")
	return []Tool{
		{"get_studio_state", "Says whether Studio is editing or playing, and which DataModels exist.", object(fields{})},
		{"get_console_output", "Returns the text of the Output window.", object(fields{})},
		{"execute_luau", "Runs Luau in a DataModel and returns its first result.", object(fields{
			"code": text, "datamodel_type": anyDataModel,
		}, "code", "datamodel_type")},
		{"script_read", "Reads a script, with line numbers.", object(fields{
			"target_file": text, "should_read_entire_file": boolean,
			"start_line_one_indexed": integer, "end_line_one_indexed_inclusive": integer,
		}, "target_file")},
		{"multi_edit", "Replaces text in one script, creating the script if className is given.", object(fields{
			"file_path": text, "datamodel_type": oneOf("Edit"), "className": text, "edits": arrayOf(edit),
		}, "file_path", "datamodel_type", "edits")},
		{"script_grep", "Searches the text of all scripts, for at most 50 matches.", object(fields{"query": text}, "query")},
		{"script_search", "Finds at most 10 scripts by comma-separated words in their names.", object(fields{"keywords": text}, "keywords")},
		{"search_game_tree", "Lists instances under a path, by class or name.", object(fields{
			"datamodel_type": anyDataModel, "path": text, "instance_type": text, "keywords": text,
			"max_depth": number, "head_limit": number,
		}, "datamodel_type")},
		{"inspect_instance", "Returns an instance's properties, attributes and children.", object(fields{"path": text}, "path")},
	}
}

func playTools() []Tool {
	text, number, _, boolean := scalars()
	client := oneOf("Client")
	keyAction := object(fields{
		"action":   oneOf("keyDown", "keyUp", "keyPress", "textInput", "wait"),
		"key_code": text, "text_inputs": text, "wait_time_ms": number, "instance_path": text,
	}, "action")
	mouseAction := object(fields{
		"action":       oneOf("moveTo", "mouseButtonDown", "mouseButtonUp", "mouseButtonClick", "scrollUp", "scrollDown", "wait"),
		"mouse_button": oneOf("left", "right"), "x": number, "y": number, "instance_path": text, "wait_time_ms": number,
	}, "action")
	return []Tool{
		{"start_stop_play", "Starts or stops a playtest.", object(fields{"is_start": boolean}, "is_start")},
		{"screen_capture", "Captures the viewport.", object(fields{
			"capture_id": text, "camera_position": arrayOf(number), "look_at_position": arrayOf(number),
		}, "capture_id")},
		{"character_navigation", "Walks the player's character to a position or an instance.", object(fields{
			"datamodel_type": client, "x": number, "y": number, "z": number, "instance_path": text, "speed_multiplier": number,
		}, "datamodel_type")},
		{"user_keyboard_input", "Presses keys and types in a playtest.", object(fields{
			"datamodel_type": client, "actions": arrayOf(keyAction),
		}, "datamodel_type", "actions")},
		{"user_mouse_input", "Moves and clicks the mouse in a playtest.", object(fields{
			"datamodel_type": client, "actions": arrayOf(mouseAction),
		}, "datamodel_type", "actions")},
	}
}

// cloudTools have real names, but their arguments are guesses: a client must go by the schema that it is given.
func cloudTools() []Tool {
	text, _, _, _ := scalars()
	return []Tool{
		{"insert_asset", "Inserts an asset into the place.", object(fields{"assetId": text, "assetName": text, "parentPath": text}, "assetId")},
		{"upload_image", "Uploads images and returns their asset ids.", object(fields{"imagePaths": arrayOf(text)}, "imagePaths")},
		{"store_image", "Reads a local image for use by other tools.", object(fields{"filePath": text}, "filePath")},
		{"generate_mesh", "Generates a mesh from a prompt and inserts it.", object(fields{"textPrompt": text}, "textPrompt")},
		{"subagent", "Hands a task to Studio's own assistant.", object(fields{"subagent_type": text, "task": text}, "task")},
	}
}

func newestTools() []Tool {
	text, _, _, _ := scalars()
	return []Tool{
		{"save_place", "Saves the place.", object(fields{})},
		{"open_cloud_invoke", "Calls Open Cloud for a published game.", object(fields{
			"method": text, "endpoint": text, "body": text, "scopes": arrayOf(text), "files": arrayOf(text),
		}, "method", "endpoint")},
	}
}
