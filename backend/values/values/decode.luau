--!strict
-- Makes a Roblox value from JSON: a "$type" form, or plain JSON where the present value shows the type.

local Codec = require("@core/codec")

type Form = { [string]: any }

local SPECIAL_NUMBERS = { inf = math.huge, ["-inf"] = -math.huge, nan = 0 / 0 }

local makers: { [string]: (Form) -> any } = {}

local function fail(message: string): never
	error(message, 0)
end

function makers.number(form: Form): number
	return SPECIAL_NUMBERS[form.value] or tonumber(form.value) or fail(`{form.value} is not a number`)
end

local function numbers(list: any, kind: string, count: number, otherCount: number?): ...number
	local wanted = `a {kind} takes a list of {count}{if otherCount then ` or {otherCount}` else ""} numbers`
	if type(list) ~= "table" or (#list ~= count and #list ~= otherCount) then
		fail(wanted)
	end
	local read = {}
	for i = 1, #list do
		local item = list[i]
		read[i] = if type(item) == "table" and item["$type"] == "number" then makers.number(item) else item
		if type(read[i]) ~= "number" then
			fail(wanted)
		end
	end
	return table.unpack(read)
end

local function listed(kind: string, make: (...number) -> any, count: number, otherCount: number?)
	makers[kind] = function(form: Form): any
		return make(numbers(form.value, kind, count, otherCount))
	end
end

listed("Vector2", Vector2.new, 2)
listed("Vector3", Vector3.new, 3)
listed("Color3RGB", Color3.fromRGB, 3)
listed("CFrame", CFrame.new, 3, 12)
listed("UDim", UDim.new, 2)
listed("UDim2", UDim2.new, 4)
listed("Rect", Rect.new, 4)
listed("PhysicalProperties", PhysicalProperties.new, 3, 5)
listed("Ray", function(x: number, y: number, z: number, ...: number): any
	return Ray.new(Vector3.new(x, y, z), Vector3.new(...))
end, 6)

function makers.Color3(form: Form): Color3
	if type(form.value) == "string" then
		return Color3.fromHex(form.value)
	end
	local r, g, b = numbers(form.value, "Color3", 3)
	if form.plain and math.max(r, g, b) > 1 then
		fail('a Color3 runs from 0 to 1: for 0 to 255 give {"$type":"Color3RGB","value":[r,g,b]} or "#rrggbb"')
	end
	return Color3.new(r, g, b)
end

function makers.BrickColor(form: Form): BrickColor
	local color = BrickColor.new(form.value)
	-- Roblox answers a name that it does not know with grey.
	return if color.Name == form.value or color.Number == form.value
		then color
		else fail(`there is no BrickColor {form.value}`)
end

local function enumItem(enumName: string?, given: any): EnumItem
	local named, name = string.match(tostring(given), "^Enum%.(%w+)%.(.+)$")
	local names = {}
	for _, item in Enum[named or enumName or fail("an enum item is written Enum.Material.Neon")]:GetEnumItems() do
		if item.Value == given or string.lower(item.Name) == string.lower(name or tostring(given)) then
			return item
		end
		table.insert(names, item.Name)
	end
	return fail(`{given} is not one of {table.concat(names, ", ", 1, math.min(#names, 60))}`)
end

function makers.EnumItem(form: Form): EnumItem
	return enumItem(form.enum, form.name or form.value)
end
makers.Enum = makers.EnumItem

function makers.Font(form: Form): Font
	local family = form.family or form.value
	if type(family) ~= "string" then
		fail("a Font takes a family, and optionally a weight and a style")
	elseif family ~= "" and not string.find(family, "://", 1, true) then
		family = `rbxasset://fonts/families/{family}.json`
	end
	return Font.new(
		family,
		enumItem("FontWeight", form.weight or "Regular"),
		enumItem("FontStyle", form.style or "Normal")
	)
end

function makers.NumberRange(form: Form): NumberRange
	local range = if type(form.value) == "number" then { form.value } else form.value or { form.min, form.max }
	return NumberRange.new(numbers(range, "NumberRange", 1, 2))
end

local function keypoints(form: Form, make: (any) -> any): { any }
	local given, made = form.keypoints or form.value, {}
	for i, point in if type(given) == "table" then given else {} do
		made[i] = if type(point) == "table" then make(point) else fail("a sequence takes a list of keypoints")
	end
	return made
end

function makers.NumberSequence(form: Form): NumberSequence
	return NumberSequence.new(if type(form.value) == "number"
		then form.value
		else keypoints(form, function(point: any): any
			local list = if point.time then { point.time, point.value, point.envelope } else point
			return NumberSequenceKeypoint.new(numbers(list, "keypoint", 2, 3))
		end))
end

function makers.ColorSequence(form: Form): ColorSequence
	if type(form.value) == "string" or (type(form.value) == "table" and type(form.value[1]) == "number") then
		return ColorSequence.new(makers.Color3(form))
	end
	return ColorSequence.new(keypoints(form, function(point: any): any
		local color = point.color or { select(2, numbers(point, "keypoint", 4)) }
		local marked = type(color) == "table" and makers[color["$type"]]
		return ColorSequenceKeypoint.new(
			point.time or point[1],
			if marked then marked(color) else makers.Color3({ value = color })
		)
	end))
end

for kind, set in { Axes = { Axes, "Axis" }, Faces = { Faces, "NormalId" } } :: any do
	makers[kind] = function(form: Form): any
		local items = {}
		for i, name in if type(form.value) == "table" then form.value else fail(`{kind} takes a list of names`) do
			items[i] = enumItem(set[2], name)
		end
		return set[1].new(table.unpack(items))
	end
end

function makers.Content(form: Form): any
	return if form.value == "" then Content.none else Content.fromUri(form.value)
end

function makers.DateTime(form: Form): DateTime
	return DateTime.fromUnixTimestampMillis(form.value)
end

function makers.bytes(form: Form): string
	return Codec.unbase64(form.base64)
end

makers["nil"] = function() end

local Decode = {}

-- Whether a value can be made again from its JSON.
function Decode.knows(value: any): boolean
	local kind = typeof(value)
	return value == nil
		or kind == "string"
		or kind == "boolean"
		or (makers[kind] ~= nil and not (kind == "Content" and value.Object))
end

-- like is the value that this one replaces, if that fixes its type.
function Decode.value(given: any, like: any): any
	local kind = typeof(like)
	if type(given) == "table" and given["$type"] then
		return (makers[given["$type"]] or fail(`the $type {given["$type"]} is not known`))(given)
	elseif given == nil or (type(like) ~= "userdata" and type(like) ~= "vector") then
		return if type(given) == "table" then fail('a list or an object needs a "$type" here') else given
	end
	local form = if type(given) == "table" and #given == 0 then table.clone(given) else { value = given }
	form.plain, form.enum = true, if kind == "EnumItem" then tostring(like.EnumType) else nil
	return (makers[kind] or fail(`a {kind} cannot be given as JSON`))(form)
end

return Decode
