--!strict
-- The step that takes in arguments too large for one request. They were staged beforehand, in the form that
-- literal.go writes, and are read as data because loadstring may be absent.

local Stage = require("@core/stage")
local pace = require("@core/pace")

local ESCAPES = { n = "\n", t = "\t" }
local WORDS = { ["true"] = true, ["false"] = false, ["0/0"] = 0 / 0, ["1/0"] = math.huge, ["-1/0"] = -math.huge }

local function parse(text: string): any
	local at = 1
	local function readString(): string
		local pieces = {}
		repeat
			local stop = string.find(text, '["\\]', at + 1) :: number
			table.insert(pieces, string.sub(text, at + 1, stop - 1))
			local closes, escaped = string.sub(text, stop, stop) == '"', string.sub(text, stop + 1, stop + 1)
			at = stop + 1
			if not closes and escaped == "x" then
				table.insert(pieces, string.char(tonumber(string.sub(text, at + 1, at + 2), 16) :: number))
				at += 2
			elseif not closes then
				table.insert(pieces, ESCAPES[escaped] or escaped)
			end
		until closes
		return table.concat(pieces)
	end
	local function read(): any
		local first = string.sub(text, at, at)
		if first == '"' then
			return readString()
		elseif first ~= "{" then
			local word = string.match(text, "^[^,%]]+", at) :: string
			at += #word
			return tonumber(word) or WORDS[word]
		end
		local content, count = {}, 0
		at += 1
		while string.sub(text, at, at) ~= "}" do
			count += 1
			local key: any = string.match(text, "^(%a+)=", at) or count
			if key ~= count then
				at += #key + #"="
			elseif string.sub(text, at, at) == "[" then
				at += 1
				key = read()
				at += #"]="
			end
			content[key] = read()
			at += #","
		end
		at += 1
		pace()
		return content
	end
	return read()
end

return function(args: { parcel: { nonce: string, pages: number }?, [string]: any }): { status: string }?
	local parcel, pages = args.parcel, {}
	if not parcel then
		return nil
	end
	for number = 1, parcel.pages do
		pages[number] = Stage.page(parcel.nonce, number)
		if not pages[number] then
			return { status = "expired" }
		end
	end
	for name, value in parse(table.concat(pages)) do
		args[name] = value
	end
	return nil
end
