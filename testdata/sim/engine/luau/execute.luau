-- The execute_luau tool, with its lossy way of returning a value.
local Box = require("core/box")
local Environment = require("environment")
local History = require("history")
local Json = require("core/json")
local Node = require("instance/node")
local Switches = require("core/switches")
local Windows = require("windows")
local World = require("world")

local Execute = {
	-- Set by sim.onCall.
	beforeCall = nil :: ((number) -> ())?,
	callsSinceHook = 0,
}

local function simplify(value: any, open: { [any]: boolean }): any
	local kind = Box.typeof(value)
	if kind == "Instance" then
		return Node.fullName(Box.of[value])
	elseif kind == "CFrame" then
		return { Position = tostring(value.Position), Rotation = tostring(value.Rotation) }
	elseif kind == "thread" or kind == "nil" then
		return nil
	elseif kind ~= "table" then
		return if kind == "number" or kind == "boolean" then value else tostring(value)
	elseif open[value] then
		Box.fail("tables cannot be cyclic")
	end
	open[value] = true
	local simple = {}
	-- Arrays become objects, and lose whatever else they hold.
	for key, item in (if rawget(value, 1) ~= nil then ipairs else pairs)(value) do
		if type(key) ~= "string" and type(key) ~= "number" then
			Box.fail("Invalid table key type used")
		end
		simple[tostring(key)] = simplify(item, open)
	end
	open[value] = nil
	return simple
end

local function describe(value: any): string
	local simple = simplify(value, {})
	if type(simple) ~= "table" then
		return tostring(simple)
	end
	local ok, json = pcall(Json.encode, simple)
	return if ok and #json <= tonumber(Switches.get("reply-limit")) then json else "[Complex Table]"
end

-- Returns a status of engine.Outcome, and the text.
function Execute.run(window: Windows.Window, side: string, code: string): (string, string)
	local hook = Execute.beforeCall
	if hook then
		Execute.callsSinceHook += 1
		local count = Execute.callsSinceHook
		local ok, problem = World.run(window.Edit or Windows.focused(window), "person", function()
			hook(count)
		end)
		assert(ok, `sim.onCall failed: {problem}`)
	end
	local world = Windows.reach(window, side, "ExecuteLuau.loadCode")
	local camera = Node.get(world.services.Workspace, "CurrentCamera")
	local cameraType = camera and camera.CameraType
	local ok, result = History.run(world, "agent", function(): string?
		local chunk = Environment.compile(world, code, "AssistantCommand")
		return chunk and describe((chunk()))
	end)
	if camera then
		camera.CameraType = cameraType
	end
	if ok == nil then
		return "error", Windows.unreachable("ExecuteLuau.runCode", side)
	elseif not ok then
		return "thrown", tostring(result)
	end
	return if result then "ok" else "unparsable", result or ""
end

return Execute
