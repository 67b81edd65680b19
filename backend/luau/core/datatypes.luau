--!strict
-- The fields that stand beside "$type" for each Roblox type.

local Path = require("@core/path")

type Fields = { [string]: any }

-- Components are 32-bit floats. Write 0.1 and not 0.10000000149011612, whenever that reads back the same.
local function floats(...: number): { number }
	local numbers = { ... }
	for i, exact in numbers do
		for digits = 6, 9 do
			local short = tonumber(string.format(`%.{digits}g`, exact))
			if short and string.unpack("f", string.pack("f", short)) == exact then
				numbers[i] = short
				break
			end
		end
	end
	return numbers
end

local function components(...: string): (any) -> Fields
	local names = { ... }
	return function(value: any): Fields
		local numbers = {}
		for i, name in names do
			local part = value
			for _, field in string.split(name, ".") do
				part = part[field]
			end
			numbers[i] = part
		end
		return { value = floats(table.unpack(numbers)) }
	end
end

local function keypoints(...: string): (any) -> Fields
	local describe = components(...)
	return function(sequence: any): Fields
		local points = {}
		for i, point in sequence.Keypoints do
			points[i] = describe(point).value
		end
		return { value = points }
	end
end

local Datatypes: { [string]: (any, any) -> Fields } = {
	Color3 = components("R", "G", "B"),
	ColorSequence = keypoints("Time", "Value.R", "Value.G", "Value.B"),
	NumberRange = components("Min", "Max"),
	NumberSequence = keypoints("Time", "Value", "Envelope"),
	PhysicalProperties = components("Density", "Friction", "Elasticity", "FrictionWeight", "ElasticityWeight"),
	Ray = components("Origin.X", "Origin.Y", "Origin.Z", "Direction.X", "Direction.Y", "Direction.Z"),
	Rect = components("Min.X", "Min.Y", "Max.X", "Max.Y"),
	UDim = components("Scale", "Offset"),
	UDim2 = components("X.Scale", "X.Offset", "Y.Scale", "Y.Offset"),
	Vector2 = components("X", "Y"),
	Vector3 = components("X", "Y", "Z"),
}

function Datatypes.BrickColor(color: BrickColor): Fields
	return { value = color.Name }
end

function Datatypes.CFrame(frame: CFrame): Fields
	return { value = floats(frame:GetComponents()) }
end

function Datatypes.DateTime(moment: DateTime): Fields
	return { value = moment.UnixTimestampMillis }
end

function Datatypes.EnumItem(item: EnumItem): Fields
	return { enum = tostring(item.EnumType), name = item.Name }
end

function Datatypes.Font(font: Font): Fields
	return { family = font.Family, weight = font.Weight.Name, style = font.Style.Name }
end

function Datatypes.Instance(instance: Instance, siblingsOf: any): Fields
	return { path = Path.of(instance, siblingsOf) }
end

function Datatypes.Content(content: any): Fields
	return { value = content.Uri or "", object = content.Object }
end

for kind, names in { Axes = { "X", "Y", "Z" }, Faces = { "Right", "Top", "Back", "Left", "Bottom", "Front" } } do
	Datatypes[kind] = function(set: any): Fields
		local present = {}
		for _, name in names do
			if set[name] then
				table.insert(present, name)
			end
		end
		return { value = present }
	end
end

return Datatypes
