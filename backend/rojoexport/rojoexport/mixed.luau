--!strict
-- The step that lists the scripts, and their ancestors, that also hold instances which lead to no script.
-- Rojo would remove those unless it is told not to.

local Scripts = require("@mirror/scripts")
local pace = require("@core/pace")
local whole = require("@core/whole")

return function(_: any, call: any): any
	local routes: { [Instance]: string } = {}
	for _, bucket in Scripts.byBucket() do
		for _, found in bucket do
			local instance: Instance?, route: string? = found.script, found.route
			while instance and route and not routes[instance] do
				routes[instance] = route
				instance, route = instance.Parent, string.match(route, "^(.*)/")
			end
		end
	end
	local mixed = {}
	for instance, route in routes do
		for _, child in instance:GetChildren() do
			if not routes[child] then
				table.insert(mixed, route)
				break
			end
		end
		pace()
	end
	return whole(table.concat(mixed, "\n"), call)
end
