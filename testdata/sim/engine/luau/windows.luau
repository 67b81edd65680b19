-- Studio's windows, and which DataModels a call can reach in each.
local Box = require("core/box")
local Scheduler = require("core/scheduler")
local Switches = require("core/switches")
local World = require("world")

export type Window = {
	Edit: World.World?,
	Server: World.World?,
	Client: World.World?,
	console: { string },
	consoleBroken: boolean?,
}

local Windows = {}

local windows: { [string]: Window } = {}

function Windows.get(key: string): Window
	windows[key] = windows[key] or { console = {} }
	return windows[key]
end

function Windows.close(window: Window)
	for _, side in { "Edit", "Server", "Client" } do
		if window[side] then
			World.close(window[side])
			window[side] = nil
		end
	end
	window.console = {}
end

function Windows.focused(window: Window): World.World
	return window.Client or window.Server or window.Edit or Box.fail("Place is not open")
end

function Windows.unreachable(step: string, side: string): string
	return `Target is not reachable ({step}, DMN_ID_{if side == "Edit" then "" else "PLAY"}{side:upper()})`
end

-- The DataModel that a tool asks for, or the focused one.
function Windows.reach(window: Window, side: string?, step: string): World.World
	local focused = Windows.focused(window)
	local mode = if focused.side == "Edit" then "Edit" else "Play"
	local world = if side then window[side] else focused
	if not world or (side == "Edit" and mode == "Play") then
		Box.fail(`{side} datamodel is not available in {mode} mode`)
	elseif mode == "Play" and Switches.is("play-target", "unreachable") then
		Scheduler.wait(Switches.seconds("play-delay"))
		Box.fail(Windows.unreachable(step, world.side))
	end
	return world
end

return Windows
