-- Color3 and BrickColor.
local Datatype = require("datatypes/datatype")
local Host = require("host")

type Fields = Datatype.Fields

local Color3, makeColor3

local function toByte(channel: number): number
	return math.round(math.clamp(channel, 0, 1) * 255)
end

Color3, makeColor3 = Datatype.define("Color3", {
	text = function(fields: Fields): string
		return Datatype.list("%g", fields.R, fields.G, fields.B)
	end,
	methods = {
		Lerp = function(a: any, b: any, alpha: number): any
			return Color3.new(math.lerp(a.R, b.R, alpha), math.lerp(a.G, b.G, alpha), math.lerp(a.B, b.B, alpha))
		end,
		ToHex = function(color: any): string
			return string.format("%02x%02x%02x", toByte(color.R), toByte(color.G), toByte(color.B))
		end,
	},
})

function Color3.new(r: number?, g: number?, b: number?): any
	return makeColor3({ R = Datatype.float32(r), G = Datatype.float32(g), B = Datatype.float32(b) })
end

function Color3.fromRGB(r: number?, g: number?, b: number?): any
	return Color3.new(Datatype.number(r) / 255, Datatype.number(g) / 255, Datatype.number(b) / 255)
end

function Color3.fromHex(hex: string): any
	local digits = hex:match("^#?(%x%x%x%x%x%x)$") or (hex:match("^#?(%x%x%x)$") or ""):gsub(".", "%0%0")
	local value = tonumber(digits, 16) or error("Unable to convert characters to hex value", 0)
	return Color3.fromRGB(value // 65536, value // 256 % 256, value % 256)
end

function Color3.fromHSV(hue: number, saturation: number, value: number): any
	local function channel(offset: number): number
		local sector = (offset + hue * 6) % 6
		return value - value * saturation * math.clamp(math.min(sector, 4 - sector), 0, 1)
	end
	return Color3.new(channel(5), channel(3), channel(1))
end

-- The API data has every BrickColor's name and number but no colours, so those not listed here are arbitrary.
local COLORS: { [string]: string } = {
	["Black"] = "1b2a35",
	["Bright blue"] = "0d69ac",
	["Bright green"] = "4b974b",
	["Bright orange"] = "da8541",
	["Bright red"] = "c4281c",
	["Bright yellow"] = "f5cd30",
	["Dark stone grey"] = "635f62",
	["Institutional white"] = "f8f8f8",
	["Lime green"] = "00ff00",
	["Medium stone grey"] = "a3a2a5",
	["New Yeller"] = "ffff00",
	["Really black"] = "111111",
	["Really blue"] = "0000ff",
	["Really red"] = "ff0000",
	["White"] = "f2f3f3",
}

local BrickColor, makeBrickColor = Datatype.define("BrickColor", {
	text = function(fields: Fields): string
		return fields.Name
	end,
})

local palette: { Fields } = {}

local function loadPalette(): { Fields }
	if #palette == 0 then
		for digits, name in Host.call("api", "list BrickColors"):gmatch('(%d+): "(.-)"') do
			local number = tonumber(digits) :: number
			local color = Color3.fromHex(COLORS[name] or string.format("%06x", number * 40503 % 0x1000000))
			table.insert(
				palette,
				{ Number = number, Name = name, Color = color, r = color.R, g = color.G, b = color.B }
			)
		end
	end
	return palette
end

local function nearest(color: any): Fields
	local wanted = vector.create(color.R, color.G, color.B)
	local best, bestDistance = nil, math.huge
	for _, entry in loadPalette() do
		local distance = vector.magnitude(vector.create(entry.r, entry.g, entry.b) - wanted)
		if distance < bestDistance then
			best, bestDistance = entry, distance
		end
	end
	return best
end

function BrickColor.new(value: any, g: number?, b: number?): any
	if g or type(value) == "userdata" then
		return makeBrickColor(nearest(if g then Color3.new(value, g, b) else value))
	end
	for _, entry in loadPalette() do
		if entry.Name == value or entry.Number == value then
			return makeBrickColor(entry)
		end
	end
	-- Roblox does not complain of a name that it does not know.
	return BrickColor.new("Medium stone grey")
end

return Color3
