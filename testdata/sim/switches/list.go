package switches

// Switch is one way in which Studio or StudioMCP has been seen to differ, or might.
type Switch struct {
	Name string `json:"name"`
	// Program is the one that reads it: "studio" or "mcp". Each accepts the other's switches and ignores them.
	Program string `json:"program"`
	// Kind is "choice" (only Values are allowed), "duration" or "number" (Values are worth trying).
	Kind string `json:"kind"`
	// Values starts with the default, which is the newest measured behaviour.
	Values   []string `json:"values"`
	Kindest  string   `json:"kindest"`
	Harshest string   `json:"harshest"`
	// Outage marks a switch whose other values leave a client unable to do its work until someone acts.
	Outage bool   `json:"outage"`
	About  string `json:"about"`
}

// All lists every switch.
func All() []Switch {
	return append(ownedBy("studio", studioSwitches()), ownedBy("mcp", stubSwitches())...)
}

func studioSwitches() []Switch {
	return []Switch{
		choice("script-globals", "`shared` and `_G` exist, or are nil.", "on", "off").harsh("off"),
		choice("loadstring", "`loadstring` works in Edit, or throws. It always throws in Play.", "on", "off").harsh("off"),
		choice("script-parenting", "Agent code may parent scripts.", "on", "off").harsh("off"),
		choice("require", "Agent code may require the place's modules.", "on", "off").harsh("off"),
		choice("plugin-gui", "Agent code may write under PluginGuiService, only read it, or not touch it.", "writable", "read-only", "locked"),
		choice("editor-api", "Agent code may use ScriptEditorService.", "on", "off"),
		choice("plugin-api", "Agent code may use any plugin-level member, such as GetDebugId, and SerializationService.", "on", "off"),
		choice("source-access", "Agent code may read and write `Source`.", "on", "off").outage(),
		choice("encoding-service", "EncodingService exists.", "on", "off").harsh("off"),
		choice("signals", "Event handlers run after the firing thread yields, or at once.", "deferred", "immediate"),
		choice("cancel-recording", "What cancelling Studio's own undo recording does.", "error", "reverts", "ignored").harsh("ignored"),
		choice("list-shape", "Rows of the Studio list: with ids and mode, `{id, name}`, or `{active, id, name}`.", "full", "id-name", "active").harsh("id-name"),
		choice("list-names", "A row's name is there, null for `name-delay` after attaching, or always null.", "always", "late", "never").harsh("never"),
		duration("name-delay", "See `list-names`.", "300ms"),
		choice("studio-id", "Whether the id outlasts a change of place.", "changes", "kept").harsh("kept"),
		choice("calls", "Calls wait for each other, or run while another yields.", "serial", "concurrent").harsh("concurrent"),
		duration("latency", "The time that a Luau call takes beyond its work. Other tools take half.", "67ms").kind("0s").harsh("10ms"),
		duration("frame", "The shortest `task.wait()`.", "16ms").kind("1ms"),
		duration("play-delay", "The time that a playtest takes to start or stop.", "500ms").kind("0s").harsh("100ms"),
		duration("luau-delay", "How long a place is listed before Luau answers.", "0s", "1s").harsh("100ms"),
		duration("redial", "How often Studio looks for the broker.", "250ms", "3s").kind("10ms").harsh("100ms"),
		duration("call-timeout", "When a call gets `Request timeout`. Its code keeps running.", "2m0s", "1m0s"),
		number("reply-limit", "Where a Luau reply is cut.", "100000", "20000"),
		choice("reply-unit", "What `reply-limit` counts.", "bytes", "characters"),
		number("request-limit", "The most bytes of arguments that a call may have; 0 for no limit.", "0", "150000", "1000000").harsh("1000000"),
		choice("non-utf8", "Invalid bytes in a reply become U+FFFD; or `?`, with CR dropped and a cut at NUL; or an error.", "replace", "mangle", "error").harsh("mangle"),
		choice("error-prefix", "The tool's line number in a runtime error; `bare` also drops `AssistantCommand:N:`.", "125", "86", "66", "bare").harsh("bare"),
		choice("unparsable", "Code that does not parse gets an error, or hangs this and every later call.", "error", "hang").outage(),
		choice("play-target", "Whether tools reach the DataModels of a playtest.", "reachable", "unreachable").outage(),
		choice("play-control", "`start_stop_play` works, works without a reply, or replies without working.", "works", "reply-lost", "stuck").outage(),
		choice("capture", "`screen_capture` answers or hangs.", "works", "hang").outage(),
		choice("viewport", "The size of CaptureService's pictures. `screen_capture` is always small.", "320x180", "2560x1440"),
		choice("grep-lines", "`script_grep` numbers lines truly, or skips blank ones.", "skip-blank", "true").kind("true"),
		choice("read-range", "A range without `should_read_entire_file: false` is refused or ignored.", "refused", "ignored").harsh("ignored"),
		choice("replace-all", "`multi_edit` never matches punctuation under `replace_all`, or matches literally.", "over-escaped", "literal").kind("literal"),
		choice("tool-set", "The newest tools, only those from before `save_place`, or one more that nobody knows.", "newest", "older", "extra"),
		choice("save-status", "What `save_place` answers.", "Saved", "NotNeeded", "NeedsUserAction", "Busy", "Failed"),
		choice("mcp-setting", "With Studio's MCP setting off, it runs but never attaches.", "on", "off").outage(),
		choice("auth", "The broker takes Studio's token, or Studio logs a 401 and never attaches.", "ok", "401").outage(),
		number("studio-version", "A stub whose `stub-version` is lower is out of date.", "747", "748").outage(),
		choice("sigterm", "Studio exits on SIGTERM, or ignores it as on macOS.", "exit", "ignore"),
	}
}

func stubSwitches() []Switch {
	return []Switch{
		duration("warm-up", "How long a new stub sees no Studio.", "250ms", "3s").kind("0s").harsh("300ms"),
		choice("warm-up-reply", "Meanwhile the Studio list is empty, or an error.", "empty", "error").harsh("error"),
		duration("takeover", "How long a stub waits before it replaces a broker that has gone.", "250ms", "5s").kind("0s").harsh("100ms"),
		duration("exit-delay", "How long a stub lingers after its stdin closes.", "20ms", "4s").kind("0s").harsh("100ms"),
		duration("ghost", "How long the broker still lists a Studio that has closed.", "0s", "2m0s"),
		choice("early-request", "A request before `initialize` ends the stub, or gets an error.", "exit", "error").kind("error"),
		choice("errors", "Connection failures come as `isError` results or as JSON-RPC errors.", "result", "rpc").harsh("rpc"),
		choice("idle-tools", "With no Studio, `tools/list` answers from a cache, is empty, or blocks for up to 20 s.", "cached", "empty", "block").harsh("empty"),
		choice("list-wrapper", "The Studio list is `{\"studios\":[…]}`, a bare array, or a shape never seen.", "object", "array", "unknown").outage(),
		choice("targeting", "Tools take `studio_id`, or the older `set_active_studio` chooses.", "studio-id", "active-studio").outage(),
		choice("stdout", "Whether lines that are not JSON appear on stdout.", "clean", "stray").harsh("stray"),
		choice("stderr", "A flood fills an undrained pipe, which freezes the stub.", "quiet", "flood").harsh("flood"),
		choice("broker", "A stuck broker holds the port and lets no Studio attach.", "healthy", "stuck").outage(),
		number("stub-version", "See `studio-version`.", "747", "746").outage(),
	}
}

func choice(name, about string, values ...string) Switch {
	return Switch{Name: name, Kind: "choice", Values: values, Kindest: values[0], Harshest: values[0], About: about}
}

func duration(name, about string, values ...string) Switch {
	s := choice(name, about, values...)
	s.Kind = "duration"
	return s
}

func number(name, about string, values ...string) Switch {
	s := choice(name, about, values...)
	s.Kind = "number"
	return s
}

func (s Switch) kind(value string) Switch {
	s.Kindest = value
	return s
}

func (s Switch) harsh(value string) Switch {
	s.Harshest = value
	return s
}

func (s Switch) outage() Switch {
	s.Outage = true
	return s
}

func ownedBy(program string, list []Switch) []Switch {
	for i := range list {
		list[i].Program = program
	}
	return list
}
