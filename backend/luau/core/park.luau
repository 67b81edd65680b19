--!strict
-- The step that stages one page of a parcel.

local Stage = require("@core/stage")

return function(args: { nonce: string, number: number, pages: number, page: string }): { status: string }
	return { status = if Stage.put(args.nonce, args.number, args.page, args.pages) then "ok" else "nowhere" }
end
