--!strict
-- The step that hands out one staged page or, when none is named, removes them all.

local Stage = require("@core/stage")

return function(args: { nonce: string, page: number? }): { status: string?, page: string? }
	if not args.page then
		Stage.release(args.nonce)
		return {}
	end
	local page = Stage.page(args.nonce, args.page)
	return { status = if page then "ok" else "expired", page = page }
end
