-- Tools that read, search and edit scripts, with their known faults.
local Box = require("core/box")
local Editor = require("services/editor")
local History = require("history")
local Json = require("core/json")
local Node = require("instance/node")
local Paths = require("tools/paths")
local Switches = require("core/switches")
local Windows = require("windows")
local World = require("world")

type Window = Windows.Window
type Arguments = { [string]: any }

local Tools = {}

local MAX_MATCHES, MAX_SCRIPTS = 50, 10

local function findScript(world: World.World, path: string): Node.Node?
	local node = Paths.find(world, path)
	return if node and node.class.members.Source then node else nil
end

local function allScripts(window: Window): { Node.Node }
	local scripts = {}
	for _, name in World.SAVED do
		for _, node in Node.descendants(Windows.focused(window).services[name]) do
			if node.class.members.Source and not node.guard and not node.isUnreadable then
				table.insert(scripts, node)
			end
		end
	end
	return scripts
end

function Tools.script_read(window: Window, arguments: Arguments): string
	local path = arguments.target_file
	local script = findScript(Windows.focused(window), path) or Box.fail(`Script not found at path: {path}`)
	local lines = Editor.read(script):split("\n")
	local first, last = arguments.start_line_one_indexed, arguments.end_line_one_indexed_inclusive
	if arguments.should_read_entire_file ~= false then
		if (first or last) and Switches.is("read-range", "refused") then
			Box.fail("Set should_read_entire_file to false to read a range of lines")
		end
		first, last = nil, nil
	end
	local numbered = {}
	for number = math.max(first or 1, 1), math.min(last or #lines, #lines) do
		table.insert(numbered, string.format("%6d→", number) .. lines[number])
	end
	return table.concat(numbered, "\n")
end

function Tools.script_grep(window: Window, arguments: Arguments): string
	local pattern, rows = arguments.query:lower(), {}
	for _, script in allScripts(window) do
		local number = 0
		for _, line in Editor.read(script):split("\n") do
			number += if line == "" and Switches.is("grep-lines", "skip-blank") then 0 else 1
			if line:lower():find(pattern) then
				table.insert(rows, `Path: {Node.fullName(script)} | Line: {number} | {line}`)
			end
			if #rows == MAX_MATCHES then
				table.insert(rows, `... Search stopped after reaching the limit of {MAX_MATCHES} matches.`)
				return table.concat(rows, "\n")
			end
		end
	end
	return if #rows > 0 then table.concat(rows, "\n") else "No matches found for the given query."
end

function Tools.script_search(window: Window, arguments: Arguments): string
	local found = {}
	for _, script in allScripts(window) do
		for keyword in arguments.keywords:lower():gmatch("[^,%s]+") do
			if #found < MAX_SCRIPTS and script.name:lower():find(keyword, 1, true) then
				table.insert(found, { name = script.name, className = script.class.name, path = Node.fullName(script) })
				break
			end
		end
	end
	return Json.encode(found)
end

local function applyEdit(text: string, edit: Arguments, number: number): string
	local old, new = edit.old_string, edit.new_string
	if old == new then
		Box.fail(`Edit {number} has identical old_string and new_string`)
	elseif old == "" then
		return new .. text
	elseif edit.replace_all then
		local neverMatches = Switches.is("replace-all", "over-escaped") and old:find("[%(%)%.%+%-%*%?%[%]%^%$%%]")
		return if neverMatches then text else table.concat(text:split(old), new)
	end
	local first, last = text:find(old, 1, true)
	if not first then
		Box.fail(`Edit {number} - old_string '{old}' not found in current content`)
	end
	return text:sub(1, first - 1) .. new .. text:sub(last + 1)
end

-- Missing parents become Folders.
local function createScript(world: World.World, path: string, className: string): Node.Node
	local names = Paths.split(path)
	local parent = #names > 1 and Paths.find(world, names[1]) or Box.fail(`Invalid path: {path}`)
	for index = 2, #names - 1 do
		parent = Node.child(parent, names[index]) or Node.add(parent, "Folder", names[index])
	end
	return Node.add(parent, className, names[#names])
end

function Tools.multi_edit(window: Window, arguments: Arguments): string
	local world = Windows.reach(window, arguments.datamodel_type, "MultiEdit.edit")
	return History.runTool(world, function(): string
		local path, className = arguments.file_path, arguments.className
		local existing = findScript(world, path)
		if not existing and not table.find({ "Script", "LocalScript", "ModuleScript" }, className or "") then
			Box.fail(`Script not found at path: {path}`)
		end
		local text = if existing then Editor.read(existing) else ""
		for number, edit in arguments.edits do
			text = applyEdit(text, edit, number)
		end
		local script = existing or createScript(world, path, className)
		Editor.write(script, text)
		local verb = if existing then "Modified" else "Created"
		return `{verb} {script.name} ({script.class.name}) with {#arguments.edits} edits applied`
	end)
end

return Tools
