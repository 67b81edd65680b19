--!strict
-- Collects one page of instances, and counts those before and after it.

local Path = require("@core/path")
local Siblings = require("@core/siblings")
local Values = require("@core/values")
local pace = require("@core/pace")
local whole = require("@core/whole")

export type Paging = { offset: number, pageSize: number }
export type Row = { [string]: any }

local function scriptSyncStatus(instance: Instance): string?
	if not instance:IsA("LuaSourceContainer") and not instance:IsA("Folder") then
		return nil
	end
	local offered, status = pcall(function(): string
		return game:GetService("InstanceFileSyncService"):GetStatus(instance).Name
	end)
	return if offered and status ~= "NotSynced" then status else nil
end

return function(paging: Paging): any
	local siblingsOf, encoded, size, total, full = Siblings.lookup(pace), {}, 0, 0, false
	local rows = { siblingsOf = siblingsOf }

	function rows.add(instance: Instance, describe: ((Instance, Row) -> ())?)
		total += 1
		if full or total <= paging.offset then
			return
		end
		local count = #instance:GetChildren()
		local row: Row = { path = Path.of(instance, siblingsOf), className = instance.ClassName }
		row.childCount = if count > 0 then count else nil
		row.scriptSync = scriptSyncStatus(instance)
		if describe then
			describe(instance, row)
		end
		local text = Values.encode(row)
		size += #text + 1
		full = size > paging.pageSize and #encoded > 0
		if not full then
			table.insert(encoded, text)
		end
	end

	function rows.reply(misses: { any }, call: any): any
		return whole(`\{"total":{total},"misses":{Values.encode(misses)},"rows":[{table.concat(encoded, ",")}]}`, call)
	end

	return rows
end
