-- JSON as HttpService writes and reads it: a table with a first element is an array, and other values are null.
local Box = require("core/box")

local Json = {}

local ESCAPES: { [string]: string } =
	{ ['"'] = '\\"', ["\\"] = "\\\\", ["\b"] = "\\b", ["\f"] = "\\f", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" }
local UNESCAPES: { [string]: string } = { ["/"] = "/" }
for character, escape in ESCAPES do
	UNESCAPES[escape:sub(2)] = character
end
for code = 0, 31 do
	ESCAPES[string.char(code)] = ESCAPES[string.char(code)] or string.format("\\u%04X", code)
end

local function quote(text: string): string
	if not utf8.len(text) then
		Box.fail("Can't convert to JSON")
	end
	return '"' .. text:gsub('[%c"\\]', ESCAPES) .. '"'
end

local function encode(value: any, open: { [any]: boolean }): string
	local kind = type(value)
	if kind == "string" then
		return quote(value)
	elseif kind == "boolean" or (kind == "number" and math.abs(value) < math.huge) then
		return tostring(value)
	elseif kind ~= "table" then
		return "null"
	elseif open[value] then
		Box.fail("tables cannot be cyclic")
	end
	open[value] = true
	local parts = {}
	local isArray = rawget(value, 1) ~= nil or next(value) == nil
	if isArray then
		for index, item in ipairs(value) do
			parts[index] = encode(item, open)
		end
	else
		for key, item in pairs(value) do
			if type(key) ~= "string" and type(key) ~= "number" then
				Box.fail("Invalid table key type used")
			end
			table.insert(parts, quote(tostring(key)) .. ":" .. encode(item, open))
		end
	end
	open[value] = nil
	return string.format(if isArray then "[%s]" else "{%s}", table.concat(parts, ","))
end

function Json.encode(value: any): string
	return encode(value, {})
end

local function malformed(): never
	return Box.fail("Can't parse JSON")
end

-- Each reader takes a position in the text, and returns what it read and the position after it.
local function peek(text: string, position: number): (string, number)
	local start = text:find("[^ \t\r\n]", position) or #text + 1
	return text:sub(start, start), start
end

local function readCodePoint(text: string, position: number): (string, number)
	local high = tonumber(text:match("^%x%x%x%x", position) or malformed(), 16) :: number
	if high < 0xD800 or high > 0xDFFF then
		return utf8.char(high), position + 4
	end
	local low = tonumber(text:match("^\\u([Dd][C-Fc-f]%x%x)", position + 4) or malformed(), 16) :: number
	return utf8.char(0x10000 + (high - 0xD800) * 0x400 + low - 0xDC00), position + 10
end

local function readString(text: string, position: number): (string, number)
	local parts = {}
	while true do
		local _, last = text:find('^[^"\\%z\1-\31]*', position)
		table.insert(parts, text:sub(position, last))
		local stop, escaped = text:sub(last + 1, last + 1), text:sub(last + 2, last + 2)
		if stop == '"' then
			return table.concat(parts), last + 2
		elseif stop ~= "\\" then
			malformed()
		elseif escaped == "u" then
			parts[#parts + 1], position = readCodePoint(text, last + 3)
		else
			parts[#parts + 1], position = UNESCAPES[escaped] or malformed(), last + 3
		end
	end
end

local readValue: (string, number) -> (any, number)

local function readTable(text: string, start: number, closer: string): (any, number)
	local result, count = {}, 0
	local character, position = peek(text, start)
	if character == closer then
		return result, position + 1
	end
	repeat
		count += 1
		local key: any = count
		if closer == "}" then
			key, position = readValue(text, position)
			character, position = peek(text, position)
			if type(key) ~= "string" or character ~= ":" then
				malformed()
			end
			position += 1
		end
		result[key], position = readValue(text, position)
		character, position = peek(text, position)
		position += 1
	until character ~= ","
	return if character == closer then result else malformed(), position
end

function readValue(text: string, start: number): (any, number)
	local character, position = peek(text, start)
	if character == '"' then
		return readString(text, position + 1)
	elseif character == "[" or character == "{" then
		return readTable(text, position + 1, if character == "[" then "]" else "}")
	end
	local word = text:match("^[%w.+-]+", position) or malformed()
	local after = position + #word
	if word == "null" then
		return nil, after
	elseif word == "true" or word == "false" then
		return word == "true", after
	end
	return word:match("^-?%d[%d.eE+-]*$") and tonumber(word) or malformed(), after
end

function Json.decode(text: string): any
	local value, position = readValue(text, 1)
	return if peek(text, position) == "" then value else malformed()
end

return Json
