--!strict
-- The step that tries a batch without changing the place.

local Batch = require("@change/batch")
local Tree = require("@paths/tree")
local Values = require("@core/values")
local runAll = require("@change/operations")
local whole = require("@core/whole")

return function(args: { ops: { Batch.Op } }, call: any): any
	Batch.begin("plan", args)
	local failures, found = runAll(args.ops), {}
	for handle, node in if Batch.restoring then {} else Batch.handles do
		if Tree.within(node, Tree.root) then
			table.insert(found, { handle = handle, path = Tree.path(node) })
		end
	end
	local plan = { failures = failures, found = found }
	for _, list in { "steps", "texts", "conflicts", "losses", "notes", "syntax" } do
		plan[list] = Batch[list]
	end
	return whole(Values.encode(plan), call)
end
