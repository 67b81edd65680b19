-- ChangeHistoryService.
local Box = require("core/box")
local Classes = require("instance/classes")
local Context = require("core/context")
local Enums = require("datatypes/enum")
local History = require("history")
local Node = require("instance/node")
local Switches = require("core/switches")

type Node = Node.Node

local ChangeHistoryService = Classes.methods("ChangeHistoryService")

local function historyOf(service: Node): History.History
	return service.world.history or Box.fail("ChangeHistoryService is not available during a playtest")
end

function ChangeHistoryService.TryBeginRecording(service: Node, name: string): string?
	local history = service.world.history
	return if history and not history.recording then History.open(history, Box.text(name)).id else nil
end

function ChangeHistoryService.IsRecordingInProgress(service: Node, id: string?): boolean
	local recording = service.world.history and service.world.history.recording
	return recording ~= nil and (id == nil or id == recording.id)
end

function ChangeHistoryService.FinishRecording(service: Node, id: string, operation: any)
	local history = historyOf(service)
	local recording = history.recording or Box.fail("There is no recording in progress")
	if Enums.expect("FinishRecordingOperation", operation).Name ~= "Cancel" then
		History.commit(history, if id == recording.id then recording else Box.fail("The recording identifier is wrong"))
	elseif id == recording.id or not Context.isAgent() or Switches.is("cancel-recording", "reverts") then
		History.cancel(history, recording)
	elseif Switches.is("cancel-recording", "error") then
		Box.fail("The recording belongs to another plugin")
	end
end

for method, direction in { Undo = "undo", Redo = "redo" } do
	ChangeHistoryService[method] = function(service: Node)
		local name = History.travel(historyOf(service), direction) or Box.fail(`Attempt to play beyond change history`)
		Node.fire(service, "On" .. method, name)
	end
	ChangeHistoryService["GetCan" .. method] = function(service: Node): (boolean, string?)
		local steps = historyOf(service)[direction]
		return #steps > 0, steps[#steps] and steps[#steps].name
	end
end

-- Changes outside a recording are not kept, so a waypoint has nothing to mark.
function ChangeHistoryService.SetWaypoint() end

function ChangeHistoryService.ResetWaypoints(service: Node)
	table.clear(historyOf(service).undo)
	table.clear(historyOf(service).redo)
end
