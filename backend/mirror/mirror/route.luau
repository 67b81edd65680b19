--!strict
-- A route names one instance exactly: its ancestors' names joined by "/", with "#2" on the second of twins.
-- Services go by their class, because they can be renamed.

local pace = require("@core/pace")

type Siblings = { byName: { [string]: { Instance } }, ordinals: { [Instance]: number }, names: { [Instance]: string } }

local Route = {}

local families: { [Instance]: Siblings } = {}

local function topName(child: Instance): string
	local known, service = pcall(game.FindService, game, child.ClassName)
	return if known and service == child then child.ClassName else child.Name
end

local function childrenOf(parent: Instance): Siblings
	if families[parent] then
		return families[parent]
	end
	local siblings: Siblings = { byName = {}, ordinals = {}, names = {} }
	for i, child in parent:GetChildren() do
		local readable, name = true, nil
		if parent == game then
			-- Some of Roblox's own services raise an error at any touch.
			readable, name = pcall(topName, child)
		else
			name = child.Name
		end
		if readable then
			local twins = siblings.byName[name] or {}
			table.insert(twins, child)
			siblings.byName[name], siblings.ordinals[child], siblings.names[child] = twins, #twins, name
		end
		if i % 1024 == 0 then
			pace()
		end
	end
	families[parent] = siblings
	return siblings
end

local function escape(character: string): string
	return string.format("%%%02X", string.byte(character))
end

local function unescape(code: string): string
	return string.char(tonumber(code, 16) :: number)
end

-- The last part of the child's route, or nil if it has come or gone since its siblings were counted.
function Route.segment(parent: Instance, child: Instance): string?
	local siblings = childrenOf(parent)
	local ordinal = siblings.ordinals[child]
	if not ordinal then
		return nil
	end
	return string.gsub(siblings.names[child], "[%%/#\t\n]", escape) .. (if ordinal > 1 then `#{ordinal}` else "")
end

function Route.find(route: string): Instance?
	local found: Instance? = game
	for _, segment in string.split(route, "/") do
		local name, ordinal = string.match(segment, "^([^#]*)#?(%d*)$")
		local twins = found and childrenOf(found).byName[string.gsub(name :: string, "%%(%x%x)", unescape)]
		found = twins and twins[tonumber(ordinal) or 1]
	end
	return found
end

-- Call this after changing the tree.
function Route.forget()
	table.clear(families)
end

return Route
