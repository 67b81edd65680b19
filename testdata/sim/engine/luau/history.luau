-- Undo and redo in the Edit DataModel.
local Context = require("core/context")
local Node = require("instance/node")
local World = require("world")

export type Recording = { id: string, name: string, changes: { Node.Change }, isPersons: boolean, holders: number }
export type History = { recording: Recording?, undo: { Recording }, redo: { Recording }, isReplaying: boolean }

local History = {}

local MAX_STEPS = 100
local lastId = 0

local function isInPlace(node: Node.Node?): boolean
	return node ~= nil and node.world ~= nil and table.find(World.SAVED, Node.service(node).class.name) ~= nil
end

function History.track(world: World.World)
	local history: History = { undo = {}, redo = {}, isReplaying = false }
	world.history = history
	table.insert(world.observers, function(change: Node.Change)
		local recording = history.recording
		if not recording or history.isReplaying or recording.isPersons ~= (Context.current.identity == "person") then
			return
		end
		if isInPlace(change.node) or (change.aspect == "parent" and isInPlace(change.old)) then
			table.insert(recording.changes, change)
		end
	end)
end

-- Opens a recording, or joins the open one, as overlapping calls do.
function History.open(history: History, name: string): Recording
	lastId += 1
	local recording = history.recording
		or {
			id = `recording-{lastId}`,
			name = name,
			changes = {},
			isPersons = Context.current.identity == "person",
			holders = 0,
		}
	recording.holders += 1
	history.recording = recording
	return recording
end

function History.commit(history: History, recording: Recording)
	recording.holders -= 1
	if history.recording ~= recording or recording.holders > 0 then
		return
	end
	history.recording = nil
	if #recording.changes > 0 then
		table.insert(history.undo, recording)
		table.clear(history.redo)
	end
	if #history.undo > MAX_STEPS then
		table.remove(history.undo, 1)
	end
end

local function replay(history: History, recording: Recording, towards: "old" | "new")
	history.isReplaying = true
	local changes = recording.changes
	for step = 1, #changes do
		local change = changes[if towards == "new" then step else #changes + 1 - step]
		-- What was destroyed cannot be parented again.
		if change.aspect ~= "parent" or not change.node.parentLocked then
			Node.change(change.node, change.aspect, change.key, change[towards])
		end
	end
	history.isReplaying = false
end

function History.cancel(history: History, recording: Recording)
	history.recording = nil
	replay(history, recording, "old")
end

-- Moves one step from one stack to the other, and returns its name.
function History.travel(history: History, direction: "undo" | "redo"): string?
	local recording = table.remove(history[direction])
	if recording then
		replay(history, recording, if direction == "undo" then "old" else "new")
		table.insert(if direction == "undo" then history.redo else history.undo, recording)
	end
	return recording and recording.name
end

-- Like World.run, inside the recording that Studio opens around a tool's call.
function History.run(world: World.World, identity: string, work: () -> ...any): (boolean?, any)
	local recording = world.history and History.open(world.history, "Assistant")
	local ok, result = World.run(world, identity, work)
	if recording then
		History.commit(world.history, recording)
	end
	return ok, result
end

-- Makes the changes of one of Studio's own tools, as one undo step.
function History.runTool(world: World.World, work: () -> string): string
	local ok, result = History.run(world, "tool", work)
	return if ok then result else error(result or "Place is not open", 0)
end

return History
