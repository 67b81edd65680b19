--!strict
-- The step that makes planned steps, all or none. Studio has its own undo recording open around the call,
-- so a failure is taken back by our inverses, and the whole is one Ctrl+Z.

local Batch = require("@change/batch")
local after = require("@mirror/after")
local runAll = require("@change/operations")

-- Returns how many steps stay made, which is none unless Studio refuses an inverse.
local function revert(): number
	for i = #Batch.reverts, 1, -1 do
		if not pcall(Batch.reverts[i].revert) then
			return Batch.reverts[i].step
		end
	end
	return 0
end

return function(args: { ops: { Batch.Op }, mirror: any, isLast: boolean }, call: { room: number }): any
	Batch.begin("verify", args)
	local failure = runAll(args.ops)[1]
	if failure then
		return { value = { failure = failure, untouched = true } }
	end
	Batch.begin("live", args)
	failure = runAll(args.ops)[1]
	if failure then
		return { value = { failure = failure, kept = revert() } }
	end
	return {
		value = { after = args.mirror and args.isLast and after.scripts(args.mirror, call.room // 2, true) or nil },
	}
end
