--!strict
-- Replies with a text of any size: its first page now, and the rest staged for the hub to fetch.

local Page = require("@core/page")
local Stage = require("@core/stage")

return function(text: string, call: { nonce: string, room: number }): { value: number, page: string }
	local stream = Page.streamOf(text)
	local page = Page.take(stream, call.room)
	return { value = Stage.keep(call.nonce, stream, call.room), page = page }
end
