--!strict
-- The step that sends one page of the wanted sources and facts: number, size (-1 when it is gone), bytes.
-- Only the first can have been begun on an earlier page, so nothing is kept in Studio between pages.

local Page = require("@core/page")
local Route = require("@mirror/route")
local Scripts = require("@mirror/scripts")

-- Each want is "s" for the source or "f" for the facts, then the route.
type Args = { wants: { string }, offset: number }

local function read(want: string): string?
	local script = Route.find(string.sub(want, 2))
	if not script or not script:IsA("LuaSourceContainer") then
		return nil
	end
	return if string.sub(want, 1, 1) == "s" then Scripts.source(script) else Scripts.facts(script)
end

return function(args: Args, call: { room: number }): { page: string }
	local sent = 0
	local contents = Page.stream(function(): string?
		if sent == #args.wants then
			return nil
		end
		sent += 1
		local content = read(args.wants[sent])
		local header = string.pack("<i4i4", sent - 1, if content then #content else -1)
		return header .. string.sub(content or "", if sent == 1 then args.offset + 1 else 1)
	end)
	return { page = Page.take(contents, call.room) }
end
