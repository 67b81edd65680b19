-- What Go can ask for. Each takes a window and strings, may yield, and returns text, or a status and text.
local Box = require("core/box")
local Environment = require("environment")
local Execute = require("execute")
local History = require("history")
local Json = require("core/json")
local Node = require("instance/node")
local Play = require("play")
local Sim = require("sim")
local Windows = require("windows")
local World = require("world")

type Window = Windows.Window

local Requests = { close = Windows.close, execute = Execute.run, play = Play.start, stop = Play.stop }

function Requests.open(window: Window, placeId: string, universeId: string, name: string, game: string)
	if game ~= "" and game ~= "demo" then
		Box.fail(`there is no game "{game}": use demo`)
	end
	Windows.close(window)
	local world = World.new(window, "Edit")
	World.furnish(world, tonumber(placeId), tonumber(universeId), name)
	if game == "demo" then
		require("demo/place")(world)
	end
	History.track(world)
	window.Edit = world
end

function Requests.addModule(window: Window, path: string, source: string)
	local parent = window.Edit.services.ReplicatedStorage
	for name in path:gmatch("([^/]+)/") do
		local folder = nil
		for _, child in parent.children do
			folder = if child.name == name and child.class.name == "Folder" then child else folder
		end
		parent = folder or Node.add(parent, "Folder", name)
	end
	Node.add(parent, "ModuleScript", path:match("([^/]*)%.luau?$")).properties.Source = source
end

-- Makes window (a key) one side of a multi-client playtest of the place in `from`, which may be itself.
function Requests.makeTestWindow(from: Window, key: string, side: string)
	if side ~= "Server" and side ~= "Client" then
		Box.fail(`a test window is a Server or a Client, not "{side}"`)
	end
	local window = Windows.get(key)
	local world = Play.copyWorld(from.Edit or Box.fail("Place is not open"), window, side)
	Windows.close(window)
	window[side] = world
end

function Requests.control(window: Window, side: string, code: string): string
	local world = table.find({ "Edit", "Server", "Client" }, side) and window[side]
		or Box.fail(`there is no {side} DataModel now`)
	local ok, result = World.run(world, "person", function(): string
		local chunk, problem = Environment.compile(world, code, "control")
		getfenv(chunk or Box.fail(problem)).sim = Sim
		return tostring((chunk()))
	end)
	return if ok then result else Box.fail(if ok == nil then "the DataModel closed" else tostring(result))
end

function Requests.tool(window: Window, name: string, arguments: string): string
	return require("tools/all")[name](window, Json.decode(arguments))
end

return Requests
