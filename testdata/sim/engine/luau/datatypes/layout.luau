-- The datatypes of user interfaces: UDim, UDim2, Rect and Font.
local Box = require("core/box")
local Datatype = require("datatypes/datatype")
local Enums = require("datatypes/enum")
local Vector2 = require("datatypes/vectors").Vector2

type Fields = Datatype.Fields

local UDim, makeUDim
UDim, makeUDim = Datatype.define("UDim", {
	text = function(fields: Fields): string
		return Datatype.list("%.9g", fields.Scale, fields.Offset)
	end,
	operators = {
		__add = function(a: any, b: any): any
			return UDim.new(a.Scale + b.Scale, a.Offset + b.Offset)
		end,
		__sub = function(a: any, b: any): any
			return UDim.new(a.Scale - b.Scale, a.Offset - b.Offset)
		end,
	},
})

function UDim.new(scale: number?, offset: number?): any
	return makeUDim({ Scale = Datatype.float32(scale), Offset = Datatype.integer(offset) })
end

local UDim2, makeUDim2
UDim2, makeUDim2 = Datatype.define("UDim2", {
	text = function(fields: Fields): string
		return `\{{fields.X}}, \{{fields.Y}}`
	end,
	operators = {
		__add = function(a: any, b: any): any
			return UDim2.new(a.X + b.X, a.Y + b.Y)
		end,
		__sub = function(a: any, b: any): any
			return UDim2.new(a.X - b.X, a.Y - b.Y)
		end,
	},
})

function UDim2.new(a: any, b: any, c: number?, d: number?): any
	local isPair = Box.typeof(a) == "UDim"
	local x, y = if isPair then a else UDim.new(a, b), if isPair then Box.expect(b, "UDim") else UDim.new(c, d)
	return makeUDim2({ X = x, Y = y, Width = x, Height = y })
end

function UDim2.fromScale(x: number?, y: number?): any
	return UDim2.new(x, 0, y, 0)
end

function UDim2.fromOffset(x: number?, y: number?): any
	return UDim2.new(0, x, 0, y)
end

local Rect, makeRect = Datatype.define("Rect", {
	text = function(fields: Fields): string
		return `{fields.Min}, {fields.Max}`
	end,
})

function Rect.new(a: any, b: any, c: number?, d: number?): any
	local isPair = Box.typeof(a) == "Vector2"
	local min, max = if isPair then a else Vector2.new(a, b), if isPair then b else Vector2.new(c, d)
	local size = max - min
	return makeRect({ Min = min, Max = max, Width = size.X, Height = size.Y })
end

local Font, makeFont = Datatype.define("Font", {
	text = function(fields: Fields): string
		return `Font \{ Family = {fields.Family}, Weight = {fields.Weight.Name}, Style = {fields.Style.Name} }`
	end,
})

function Font.new(family: string, weight: any?, style: any?): any
	local fields = {
		Family = Box.text(family),
		Weight = Enums.expect("FontWeight", weight or "Regular"),
		Style = Enums.expect("FontStyle", style or "Normal"),
	}
	fields.Bold = fields.Weight.Value >= 600
	return makeFont(fields)
end

function Font.fromName(name: string, weight: any?, style: any?): any
	return Font.new(`rbxasset://fonts/families/{name}.json`, weight, style)
end

function Font.fromId(id: number, weight: any?, style: any?): any
	return Font.new(`rbxassetid://{id}`, weight, style)
end

function Font.fromEnum(font: any): any
	local family, boldness = Enums.expect("Font", font).Name:gsub("Bold$", "")
	return Font.fromName(if family == "SourceSans" then "SourceSansPro" else family, boldness > 0 and "Bold" or nil)
end
