-- PhysicalProperties, Ray, Region3, Faces and Axes.
local Box = require("core/box")
local CFrame = require("datatypes/cframe")
local Datatype = require("datatypes/datatype")

type Fields = Datatype.Fields

local PhysicalProperties, makeProperties = Datatype.define("PhysicalProperties", {
	text = function(f: Fields): string
		return Datatype.list("%.9g", f.Density, f.Friction, f.Elasticity, f.FrictionWeight, f.ElasticityWeight)
	end,
})

function PhysicalProperties.new(density: any, friction: number, elasticity: number, ...: number?): any
	if Box.typeof(density) == "EnumItem" then
		-- Every material is plastic here.
		return PhysicalProperties.new(0.7, 0.3, 0.5)
	end
	local frictionWeight, elasticityWeight = ...
	return makeProperties({
		Density = Datatype.float32(math.clamp(density, 0.0001, 100)),
		Friction = Datatype.float32(math.clamp(friction, 0, 2)),
		Elasticity = Datatype.float32(math.clamp(elasticity, 0, 1)),
		FrictionWeight = Datatype.float32(math.clamp(frictionWeight or 1, 0, 100)),
		ElasticityWeight = Datatype.float32(math.clamp(elasticityWeight or 1, 0, 100)),
	})
end

local Ray, makeRay = Datatype.define("Ray", {
	text = function(fields: Fields): string
		return `\{{fields.Origin}}, \{{fields.Direction}}`
	end,
})

function Ray.new(origin: vector?, direction: vector?): any
	return makeRay({
		Origin = Box.expect(origin or vector.zero, "Vector3"),
		Direction = Box.expect(direction or vector.zero, "Vector3"),
	})
end

local Region3, makeRegion = Datatype.define("Region3", {
	text = function(fields: Fields): string
		return `{fields.CFrame}; {fields.Size}`
	end,
})

function Region3.new(min: vector, max: vector): any
	return makeRegion({ CFrame = CFrame.new((min + max) / 2), Size = max - min })
end

local FACES = { "Right", "Top", "Back", "Left", "Bottom", "Front" }
local AXES = { "X", "Y", "Z" }

local function namesSet(names: { string }): (Fields) -> string
	return function(fields: Fields): string
		local set = {}
		for _, name in names do
			if fields[name] then
				table.insert(set, name)
			end
		end
		return table.concat(set, ", ")
	end
end

local function namesOf(items: { any }): { [string]: boolean }
	local names = {}
	for _, item in items do
		names[Box.expect(item, "EnumItem").Name] = true
	end
	return names
end

local Faces, makeFaces = Datatype.define("Faces", { text = namesSet(FACES) })

function Faces.new(...: any): any
	local given, fields = namesOf({ ... }), {}
	for _, face in FACES do
		fields[face] = given[face] or false
	end
	return makeFaces(fields)
end

local Axes, makeAxes = Datatype.define("Axes", { text = namesSet(AXES) })

function Axes.new(...: any): any
	local given, fields = namesOf({ ... }), {}
	for index, axis in AXES do
		local near, far = FACES[index], FACES[index + 3]
		local isSet = given[axis] or given[near] or given[far] or false
		fields[axis], fields[near], fields[far] = isSet, isSet, isSet
	end
	return makeAxes(fields)
end
