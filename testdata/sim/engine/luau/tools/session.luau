-- Tools about the window: its state, playtests, Output and viewport.
local Box = require("core/box")
local Datatypes = require("datatypes/all")
local Play = require("play")
local Switches = require("core/switches")
local Viewport = require("services/viewport")
local Windows = require("windows")

type Window = Windows.Window
type Arguments = { [string]: any }

local Tools = {}

local CONSOLE_BYTES = 20000

function Tools.get_studio_state(window: Window): string
	local focused = Windows.focused(window).side
	local available = if window.Client and window.Server then "Client, Server" else focused
	return `- Current Studio Mode: {if focused == "Edit" then "Edit" else "Play"}\n`
		.. `- Available DataModels: {available}\n`
		.. `- Focused DataModel in the viewport: {focused}`
end

function Tools.start_stop_play(window: Window, arguments: Arguments): string
	Windows.focused(window)
	if not Switches.is("play-control", "stuck") then
		local change = if arguments.is_start then Play.start else Play.stop
		change(window)
	end
	return if arguments.is_start then "Game Started" else "Game Stopped"
end

function Tools.get_console_output(window: Window): string
	if window.consoleBroken then
		Box.fail("Failed to get console output")
	end
	local text = table.concat(window.console, "\n")
	return if #text > CONSOLE_BYTES then "[TRUNCATED DUE TO LENGTH LIMIT]\n" .. text:sub(-CONSOLE_BYTES) else text
end

-- Returns the pixels, which Go makes into a JPEG.
function Tools.screen_capture(window: Window, arguments: Arguments): string
	local world = Windows.reach(window, nil, "ScreenCapture.capture")
	local from, to, Vector3 = arguments.camera_position, arguments.look_at_position, Datatypes.Vector3
	local viewpoint = from and to and Datatypes.CFrame.lookAt(Vector3.new(unpack(from)), Vector3.new(unpack(to)))
	return buffer.tostring(Viewport.render(world, viewpoint))
end

return Tools
