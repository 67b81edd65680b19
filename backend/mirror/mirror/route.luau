--!strict
-- A route names one instance exactly: its ancestors' names joined by "/", with "#2" on the second of twins.

local Siblings = require("@core/siblings")
local pace = require("@core/pace")

local Route = {}

local childrenOf = Siblings.lookup(pace)

local function escape(character: string): string
	return string.format("%%%02X", string.byte(character))
end

local function unescape(code: string): string
	return string.char(tonumber(code, 16) :: number)
end

function Route.join(name: string, ordinal: number): string
	return string.gsub(name, "[%%/#\t\n]", escape) .. (if ordinal > 1 then `#{ordinal}` else "")
end

function Route.split(segment: string): (string, number)
	local name, ordinal = string.match(segment, "^([^#]*)#?(%d*)$")
	return string.gsub(name :: string, "%%(%x%x)", unescape), tonumber(ordinal) or 1
end

-- The last part of the child's route, or nil if it has come or gone since its siblings were counted.
function Route.segment(parent: Instance, child: Instance): string?
	local siblings = childrenOf(parent)
	local ordinal = siblings.ordinals[child]
	return ordinal and Route.join(siblings.names[child], ordinal)
end

function Route.find(route: string): Instance?
	local found: Instance? = game
	for _, segment in string.split(route, "/") do
		local name, ordinal = Route.split(segment)
		local twins = found and childrenOf(found).byName[name]
		found = twins and twins[ordinal]
	end
	return found
end

-- Call this after changing the tree.
function Route.forget()
	childrenOf = Siblings.lookup(pace)
end

return Route
