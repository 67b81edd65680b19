--!strict
-- Follows a path through every twin. It names an instance only when exactly one is at its end.

local Tree = require("@paths/tree")

export type Path = { { name: string, ordinal: number? } }

local MOST_CANDIDATES = 20
local MOST_NAMES = 300

local function missUnder(node: Tree.Node, name: string): any
	local alike, others = {}, {}
	for child, twins in Tree.family(node) do
		if #twins > 0 then
			local startsAlike = string.lower(string.sub(child, 1, 2)) == string.lower(string.sub(name, 1, 2))
			table.insert(if startsAlike then alike else others, child)
		end
	end
	table.move(others, 1, #others, #alike + 1, alike)
	return { under = Tree.path(node), name = name, names = table.move(alike, 1, MOST_NAMES, 1, {}) }
end

return function(path: Path): (Tree.Node?, any)
	local level = { Tree.root }
	for _, segment in path do
		local deeper = {}
		for _, node in level do
			for _, twin in Tree.family(node)[segment.name] or {} do
				if not segment.ordinal or segment.ordinal == twin.number then
					table.insert(deeper, twin)
				end
			end
		end
		if #deeper == 0 then
			return nil, missUnder(level[1], segment.name)
		end
		level = deeper
	end
	if #level == 1 then
		return level[1]
	end
	local candidates = {}
	for i = 1, math.min(#level, MOST_CANDIDATES) do
		candidates[i] = Tree.path(level[i])
	end
	return nil, { count = #level, candidates = candidates }
end
