--!strict
-- Numbers the children that share a name. Services go by their class, because they can be renamed.

export type Siblings = {
	all: { Instance },
	byName: { [string]: { Instance } },
	ordinals: { [Instance]: number },
	names: { [Instance]: string },
}
export type Lookup = (parent: Instance) -> Siblings

local Siblings = {}

local function ownName(child: Instance): string
	return child.Name
end

local function topName(child: Instance): string
	local known, service = pcall(game.FindService, game, child.ClassName)
	return if known and service == child then child.ClassName else child.Name
end

-- pace is nil where nothing may yield.
function Siblings.read(parent: Instance, pace: (() -> ())?): Siblings
	local siblings: Siblings = { all = {}, byName = {}, ordinals = {}, names = {} }
	for i, child in parent:GetChildren() do
		-- Some of Roblox's own instances raise an error at any touch.
		local readable, name = pcall(if parent == game then topName else ownName, child)
		if readable then
			local twins = siblings.byName[name] or {}
			table.insert(twins, child)
			table.insert(siblings.all, child)
			siblings.byName[name], siblings.ordinals[child], siblings.names[child] = twins, #twins, name
		end
		if pace and i % 1024 == 0 then
			pace()
		end
	end
	return siblings
end

-- Reads each parent once, so it is only right until the tree changes.
function Siblings.lookup(pace: (() -> ())?): Lookup
	local families: { [Instance]: Siblings } = {}
	return function(parent: Instance): Siblings
		families[parent] = families[parent] or Siblings.read(parent, pace)
		return families[parent]
	end
end

return Siblings
