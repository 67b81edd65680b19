--!strict
-- Wraps a reply in ASCII, so that a cut, a changed byte or another call's answer is noticed.

local Codec = require("@core/codec")
local Page = require("@core/page")
local Values = require("@core/values")

export type Reply = { status: string?, value: any, page: string? }

local Frame = {}

function Frame.encode(nonce: string, reply: Reply): string
	local status, value, page = reply.status or "ok", Page.whole(Values.encode(reply.value)), reply.page or ""
	return table.concat({ nonce, status, Codec.hash(status .. value .. page), value, page, nonce }, "|")
end

return Frame
