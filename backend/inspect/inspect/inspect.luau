--!strict
-- The step that describes instances and lists what is under them.

local Properties = require("@values/properties")
local find = require("@paths/find")
local newRows = require("@inspect/rows")
local pace = require("@core/pace")

type Args = newRows.Paging & { paths: { find.Path }, depth: number, properties: { string }, selection: boolean }

-- Of the hundred services under game, these are worth listing even when empty.
local FAMILIAR = " Workspace Players Lighting ReplicatedFirst ReplicatedStorage ServerScriptService ServerStorage "
	.. "StarterGui StarterPack StarterPlayer Teams SoundService "

local function addProperties(instance: Instance, row: newRows.Row, names: { string })
	local found, unreadable = {}, {}
	for _, name in names do
		local readable, value = Properties.read(instance, name)
		if not readable then
			table.insert(unreadable, name)
		elseif value == nil then
			row.unset = row.unset or {}
			table.insert(row.unset, name)
		else
			found[name] = value
		end
	end
	row.properties = if next(found) then found else nil
	row.unreadable = if #unreadable > 0 then unreadable else nil
end

local function isWorthListing(service: Instance): boolean
	local readable, children = pcall(service.GetChildren, service)
	return readable and (#children > 0 or string.find(FAMILIAR, ` {service.ClassName} `, 1, true) ~= nil)
end

return function(args: Args, call: any): any
	local rows, misses = newRows(args), {}
	local function describe(instance: Instance, row: newRows.Row)
		addProperties(instance, row, if #args.properties > 0 then args.properties else Properties.useful(instance))
		local attributes, tags = instance:GetAttributes(), instance:GetTags()
		row.attributes, row.tags = if next(attributes) then attributes else nil, if #tags > 0 then tags else nil
	end
	local function describeBriefly(instance: Instance, row: newRows.Row)
		addProperties(instance, row, args.properties)
		row.unreadable = nil
	end
	local function addBelow(parent: Instance, depth: number)
		for _, child in if depth > 0 then rows.siblingsOf(parent).all else {} do
			if parent ~= game or isWorthListing(child) then
				rows.add(child, describeBriefly)
				addBelow(child, depth - 1)
			end
			pace()
		end
	end

	for index, path in args.paths do
		local node, miss = find(path)
		if node then
			rows.add(node.real, describe)
			addBelow(node.real, args.depth)
		else
			miss.index = index - 1
			table.insert(misses, miss)
		end
	end
	local permitted, selected = pcall(function()
		return if args.selection then game:GetService("Selection"):Get() else {}
	end)
	if not permitted then
		return { status = "withheld" }
	end
	for _, instance in selected do
		rows.add(instance, function(_: Instance, row: newRows.Row)
			describe(instance, row)
			row.selected = true
		end)
		addBelow(instance, args.depth)
	end
	return rows.reply(misses, call)
end
