--!strict
-- The step that compares the place with the hub's digest. If they differ it replies "stale", which stops
-- the steps after it, with a page of the buckets that differ: number, size, then one line for each script.
-- Any room left holds those buckets' facts and sources, which after a small change is all that the hub lacks.

local Page = require("@core/page")
local Scripts = require("@mirror/scripts")
local pace = require("@core/pace")

-- from and offset say where the previous page ended. leftOut holds routes that keep changing.
type Check = { digest: string, leftOut: { [string]: boolean }, from: number, offset: number, factsOnly: boolean? }
type Pieces = () -> string?

local DIGITS = 12
local EMPTY = string.rep("0", DIGITS)

local function list(bucket: { Scripts.Found }, leftOut: { [string]: boolean }): string
	local lines = {}
	for _, found in bucket do
		if not leftOut[found.route] then
			local source, facts = Scripts.source(found.script), Scripts.facts(found.script)
			local content = if source then `{Scripts.hash(source)}\t{#source}` else "\t0"
			table.insert(lines, `{found.route}\t{content}\t{Scripts.hash(facts)}\n`)
			pace()
		end
	end
	table.sort(lines)
	return table.concat(lines)
end

local function differingListings(check: Check, differing: { Scripts.Found }): Pieces
	local buckets, visited = Scripts.byBucket(), 0
	return function(): string?
		while visited < Scripts.BUCKETS do
			local number = (check.from + visited) % Scripts.BUCKETS
			local bucket = buckets[number] or {}
			local listing = list(bucket, check.leftOut)
			local hash = if listing == "" then EMPTY else string.sub(Scripts.hash(listing), 1, DIGITS)
			visited += 1
			if hash ~= string.sub(check.digest, number * DIGITS + 1, (number + 1) * DIGITS) then
				table.move(bucket, 1, #bucket, #differing + 1, differing)
				local offset = if visited == 1 then check.offset else 0
				return string.pack("<i4i4", number, #listing) .. string.sub(listing, offset + 1)
			end
		end
		return nil
	end
end

local function contentOf(scripts: { Scripts.Found }, factsOnly: boolean?): Pieces
	table.sort(scripts, function(a: Scripts.Found, b: Scripts.Found): boolean
		return a.route < b.route
	end)
	local sent, factsSent = 0, {}
	return function(): string?
		sent += 1
		if not scripts[sent] then
			return nil
		end
		local source, facts = Scripts.source(scripts[sent].script) or "", Scripts.facts(scripts[sent].script)
		local items = if factsSent[facts] then "" else string.pack("<i4s4", Scripts.BUCKETS, facts)
		factsSent[facts] = true
		return if factsOnly then items else items .. string.pack("<i4s4", Scripts.BUCKETS, source)
	end
end

return function(args: { mirror: Check }, call: { room: number }): { status: string, page: string }?
	local differing = {}
	local listings, contents = differingListings(args.mirror, differing), nil
	local stream = Page.stream(function(): string?
		local listing = listings()
		if not listing and not contents then
			contents = contentOf(differing, args.mirror.factsOnly)
		end
		return listing or contents()
	end)
	if Page.ended(stream) then
		return nil
	end
	return { status = "stale", page = Page.take(stream, call.room) }
end
