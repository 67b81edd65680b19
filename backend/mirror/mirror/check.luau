--!strict
-- The step that compares the place with the hub's digest. If they differ it replies "stale", which stops
-- the steps after it, with a page of the buckets that differ: number, size, then one line for each script.

local Codec = require("@core/codec")
local Page = require("@core/page")
local Scripts = require("@mirror/scripts")
local pace = require("@core/pace")

-- from and offset say where the previous page ended. leftOut holds routes that keep changing.
type Check = { digest: string, leftOut: { [string]: boolean }, from: number, offset: number }

local DIGITS = 12
local EMPTY = string.rep("0", DIGITS)

local function lister(leftOut: { [string]: boolean }): ({ Scripts.Found }) -> string
	local factHashes: { [string]: string } = {}
	return function(bucket: { Scripts.Found }): string
		local lines = {}
		for _, found in bucket do
			if not leftOut[found.route] then
				local source, facts = Scripts.source(found.script), Scripts.facts(found.script)
				factHashes[facts] = factHashes[facts] or Codec.hash(facts)
				local content = if source then `{Codec.hash(source)}\t{#source}` else "\t0"
				table.insert(lines, `{found.route}\t{content}\t{factHashes[facts]}\n`)
				pace()
			end
		end
		table.sort(lines)
		return table.concat(lines)
	end
end

return function(args: { mirror: Check }, call: { room: number }): { status: string, page: string }?
	local check = args.mirror
	local buckets, list, visited = Scripts.byBucket(), lister(check.leftOut), 0
	local differences = Page.stream(function(): string?
		while visited < Scripts.BUCKETS do
			local number = (check.from + visited) % Scripts.BUCKETS
			local listing = if buckets[number] then list(buckets[number]) else ""
			local hash = if listing == "" then EMPTY else string.sub(Codec.hash(listing), 1, DIGITS)
			visited += 1
			if hash ~= string.sub(check.digest, number * DIGITS + 1, (number + 1) * DIGITS) then
				local offset = if visited == 1 then check.offset else 0
				return string.pack("<i4i4", number, #listing) .. string.sub(listing, offset + 1)
			end
		end
		return nil
	end)
	if Page.ended(differences) then
		return nil
	end
	return { status = "stale", page = Page.take(differences, call.room) }
end
