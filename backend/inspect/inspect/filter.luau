--!strict
-- The step that finds instances by name, class, tag or attribute.

local Scripts = require("@mirror/scripts")
local find = require("@paths/find")
local newRows = require("@inspect/rows")
local pace = require("@core/pace")

type Filter = { name: string?, className: string?, tag: string?, attribute: string?, caseSensitive: boolean? }
type Args = newRows.Paging & { paths: { find.Path }, filter: Filter }

return function(args: Args, call: any): any
	local rows, filter = newRows(args), args.filter
	local root, miss = find(args.paths[1])
	if not root then
		return rows.reply({ miss }, call)
	end
	local fold = if filter.caseSensitive then tostring else string.lower
	local name = filter.name and fold(filter.name)
	local function describe(instance: Instance, row: newRows.Row)
		row.attributes = filter.attribute and { [filter.attribute] = instance:GetAttribute(filter.attribute) }
	end
	local function passes(instance: Instance): any
		return (not filter.className or instance:IsA(filter.className))
			and (not name or string.find(fold(instance.Name), name, 1, true))
			and (not filter.tag or instance:HasTag(filter.tag))
			and (not filter.attribute or instance:GetAttribute(filter.attribute) ~= nil)
	end
	local function subtree(top: Instance): { Instance }
		local isStudiosOwn = root.real == game and Scripts.NOT_SAVED[top.ClassName]
		local all = if isStudiosOwn then {} else top:GetDescendants()
		table.insert(all, 1, top)
		return all
	end
	for _, top in rows.siblingsOf(root.real).all do
		local listed, instances = pcall(subtree, top)
		for i, instance in if listed then instances else {} do
			local readable, passed = pcall(passes, instance)
			if readable and passed then
				rows.add(instance, describe)
			end
			if i % 256 == 1 then
				pace()
			end
		end
	end
	return rows.reply({}, call)
end
