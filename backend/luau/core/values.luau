--!strict
-- Writes any Luau value as JSON. What JSON cannot hold becomes an object with a "$type", and is never dropped.
-- HttpService:JSONEncode would lose mixed tables, Roblox types and bytes without a word.

local Codec = require("@core/codec")
local Datatypes = require("@core/datatypes")
local Siblings = require("@core/siblings")
local pace = require("@core/pace")

type Writer = { pieces: { string }, size: number, inside: { [any]: boolean }, mayYield: boolean, siblingsOf: any }

local LARGEST = 64 * 2 ^ 20
local DEEPEST = 200

local ESCAPES: { [string]: string } = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" }

local function escape(character: string): string
	return ESCAPES[character] or string.format("\\u%04x", string.byte(character))
end

local function put(writer: Writer, text: string)
	table.insert(writer.pieces, text)
	writer.size += #text
	if writer.size > LARGEST then
		error("the value is larger than 64 MB", 0)
	elseif writer.mayYield and #writer.pieces % 2048 == 0 then
		pace()
	end
end

local write: (Writer, any, number) -> ()

local function writeArray(writer: Writer, items: { any }, count: number, depth: number)
	put(writer, "[")
	for i = 1, count do
		if i > 1 then
			put(writer, ",")
		end
		write(writer, rawget(items, i), depth + 1)
	end
	put(writer, "]")
end

local function writeObject(writer: Writer, fields: any, depth: number)
	local keys = {}
	for key in next, fields do
		table.insert(keys, key)
	end
	table.sort(keys)
	for i, key in keys do
		put(writer, if i == 1 then "{" else ",")
		write(writer, key, depth)
		put(writer, ":")
		write(writer, rawget(fields, key), depth + 1)
	end
	put(writer, "}")
end

-- A marker's fields are ours, so the depth limit that may have called for it does not apply to them.
local function writeMarked(writer: Writer, kind: string, fields: { [string]: any }, depth: number?)
	fields["$type"] = kind
	writeObject(writer, fields, depth or 0)
end

local function writeTable(writer: Writer, content: any, depth: number)
	local count, indexes, names, highest = 0, 0, 0, 0
	for key in next, content do
		count += 1
		if type(key) == "number" and key >= 1 and key % 1 == 0 then
			indexes += 1
			highest = math.max(highest, key)
		elseif type(key) == "string" and key ~= "$type" and utf8.len(key) then
			names += 1
		end
	end
	if indexes == count and highest == count then
		writeArray(writer, content, count, depth)
	elseif names == count then
		writeObject(writer, content, depth)
	else
		local entries = {}
		for key, value in next, content do
			table.insert(entries, { key, value })
		end
		writeMarked(writer, "table", { entries = entries }, depth)
	end
end

function write(writer: Writer, value: any, depth: number)
	local kind = typeof(value)
	if kind == "nil" then
		put(writer, "null")
	elseif kind == "boolean" or (kind == "number" and math.abs(value) < math.huge) then
		put(writer, tostring(value))
	elseif kind == "string" and utf8.len(value) then
		put(writer, '"' .. string.gsub(value, '[%c"\\]', escape) .. '"')
	elseif kind == "string" then
		writeMarked(writer, "bytes", { base64 = Codec.base64(value) })
	elseif kind == "buffer" then
		writeMarked(writer, "buffer", { base64 = Codec.base64(buffer.tostring(value)) })
	elseif Datatypes[kind] then
		writer.siblingsOf = writer.siblingsOf or Siblings.lookup()
		writeMarked(writer, kind, Datatypes[kind](value, writer.siblingsOf))
	elseif kind ~= "table" then
		writeMarked(writer, kind, { value = tostring(value) })
	elseif writer.inside[value] or depth > DEEPEST then
		writeMarked(writer, if writer.inside[value] then "cycle" else "tooDeep", {})
	else
		writer.inside[value] = true
		writeTable(writer, value, depth)
		writer.inside[value] = nil
	end
end

local function newWriter(mayYield: boolean): Writer
	return { pieces = {}, size = 0, inside = {}, mayYield = mayYield }
end

local Values = {}

-- atOnce is for use inside the user's code, which does not expect a yield.
function Values.encode(value: any, atOnce: boolean?): string
	local writer = newWriter(not atOnce)
	write(writer, value, 0)
	return table.concat(writer.pieces)
end

-- For a list that may hold nils, such as a function's results.
function Values.encodeList(items: { any }, count: number): string
	local writer = newWriter(true)
	writeArray(writer, items, count, 0)
	return table.concat(writer.pieces)
end

return Values
