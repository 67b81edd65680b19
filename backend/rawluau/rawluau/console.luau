--!strict
-- Collects what the user's code prints, in order, and still shows it in Studio's Output.

local Values = require("@core/values")

export type Line = { level: string, text: string }
export type Console = { lines: { Line }, dropped: number, open: boolean, print: (...any) -> (), warn: (...any) -> () }

-- One huge print breaks Studio's console until it is restarted.
local LONGEST_SHOWN = 10000
local MOST_KEPT = 16 * 2 ^ 20
local LINE_OVERHEAD = 32

local function describe(...: any): string
	local words = {}
	for i = 1, select("#", ...) do
		local value = select(i, ...)
		local metatable = type(value) == "table" and getmetatable(value)
		local describesItself = type(metatable) == "table" and rawget(metatable, "__tostring")
		words[i] = if type(value) == "table" and not describesItself
			then Values.encode(value, true)
			else tostring(value)
	end
	return table.concat(words, " ")
end

return function(): Console
	local console: any, kept = { lines = {}, dropped = 0, open = true }, 0
	for level, show in { print = print, warn = warn } do
		console[level] = function(...: any)
			local text = describe(...)
			kept += #text + LINE_OVERHEAD
			if console.open and kept <= MOST_KEPT then
				table.insert(console.lines, { level = level, text = text })
			elseif console.open then
				console.dropped += 1
			end
			show(if #text > LONGEST_SHOWN then string.sub(text, 1, LONGEST_SHOWN) .. "..." else text)
		end
	end
	return console
end
