-- The Output window, and each DataModel's log history.
local Enums = require("datatypes/enum")
local Node = require("instance/node")
local Scheduler = require("core/scheduler")

local Output = {}

-- LogService forgets older messages.
local HISTORY_LENGTH = 512
local CONSOLE_LINES = 25000
local CONSOLE_BREAKING_BYTES = 5e6

function Output.write(world: any, messageType: string, message: string)
	local item = Enums.global.MessageType[messageType]
	table.insert(world.log, { message = message, messageType = item, timestamp = os.time() + Scheduler.skipped // 1 })
	if #world.log > HISTORY_LENGTH then
		table.remove(world.log, 1)
	end
	local window = world.window
	table.insert(window.console, message)
	if #window.console > 2 * CONSOLE_LINES then
		window.console = table.move(window.console, CONSOLE_LINES + 1, #window.console, 1, {})
	end
	window.consoleBroken = window.consoleBroken or #message >= CONSOLE_BREAKING_BYTES
	Node.fire(world.services.LogService, "MessageOut", message, item)
end

-- Removes the simulator's own frames, which in Roblox are C++ and do not show.
function Output.cleanTrace(trace: string): string
	return (trace:gsub("%f[^\n%z]engine/[^\n]*\n?", ""))
end

function Output.reportError(world: any, message: string, rawTrace: string)
	local trace = Output.cleanTrace(rawTrace)
	Output.write(world, "MessageError", message)
	Output.write(world, "MessageInfo", "Stack Begin")
	for chunk, line in trace:gmatch("([^\n]-):(%d+)[^\n]*") do
		Output.write(world, "MessageInfo", `Script '{chunk}', Line {line}`)
	end
	Output.write(world, "MessageInfo", "Stack End")
	Node.fire(world.services.ScriptContext, "Error", message, trace)
end

return Output
