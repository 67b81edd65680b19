-- Vector3, which is Luau's native vector, and Vector2.
local Box = require("core/box")
local Datatype = require("datatypes/datatype")
local Host = require("host")

local number = Datatype.number

local function lerp(from: any, to: any, alpha: number): any
	return from + (to - from) * alpha
end

local vector3: Datatype.Definition = {
	text = tostring,
	getters = { Magnitude = vector.magnitude, Unit = vector.normalize },
	methods = {
		Abs = vector.abs,
		Angle = vector.angle,
		Ceil = vector.ceil,
		Cross = vector.cross,
		Dot = vector.dot,
		Floor = vector.floor,
		Lerp = lerp,
		Max = vector.max,
		Min = vector.min,
		Sign = vector.sign,
		FuzzyEq = function(a: vector, b: vector, epsilon: number?): boolean
			return vector.magnitude(a - b) <= (epsilon or 1e-5)
		end,
	},
}
local AXES = { X = vector.create(1, 0, 0), Y = vector.create(0, 1, 0), Z = vector.create(0, 0, 1) }
local vectorMetatable = {
	__metatable = "The metatable is locked",
	__index = function(value: vector, key: any): any
		if type(key) == "string" and AXES[key:upper()] then
			return ({ X = value.x, Y = value.y, Z = value.z })[key:upper()]
		elseif vector3.getters[key] then
			return vector3.getters[key](value)
		end
		return vector3.methods[key] or Box.fail(`{key} is not a valid member of Vector3`)
	end,
}
-- Any string will do to find the string metatable.
Host.call("setVectorMetatable", tostring(getmetatable(_VERSION)), tostring(vectorMetatable))

Datatype.definitions.Vector3 = vector3
Datatype.libraries.Vector3 = {
	zero = vector.zero,
	one = vector.one,
	xAxis = AXES.X,
	yAxis = AXES.Y,
	zAxis = AXES.Z,
	new = function(x: number?, y: number?, z: number?): vector
		return vector.create(number(x), number(y), number(z))
	end,
}

local Vector2, makeVector2

local function widen(value: any): any
	if type(value) == "number" then
		return value
	end
	local fields = Datatype.fields(value, "Vector2")
	return vector.create(fields.X, fields.Y, 0)
end

-- Makes a function of Vector2s from one of native vectors.
local function flat(operation: (...any) -> any): (...any) -> any
	return function(...: any): any
		local operands = { ... }
		for index, operand in operands do
			operands[index] = widen(operand)
		end
		local result = operation(table.unpack(operands))
		return if type(result) == "vector" then makeVector2({ X = result.x, Y = result.y }) else result
	end
end

Vector2, makeVector2 = Datatype.define("Vector2", {
	text = function(fields: Datatype.Fields): string
		return Datatype.list("%.9g", fields.X, fields.Y)
	end,
	getters = {
		Magnitude = function(fields: Datatype.Fields): number
			return vector.magnitude(vector.create(fields.X, fields.Y, 0))
		end,
		Unit = function(fields: Datatype.Fields): any
			return flat(vector.normalize)(makeVector2(fields))
		end,
	},
	methods = { Dot = flat(vector.dot), Lerp = flat(lerp), Max = flat(vector.max), Min = flat(vector.min) },
	operators = {
		__add = flat(function(a: vector, b: vector): vector
			return a + b
		end),
		__sub = flat(function(a: vector, b: vector): vector
			return a - b
		end),
		__mul = flat(function(a: any, b: any): vector
			return a * b
		end),
		__div = flat(function(a: any, b: any): vector
			return a / b
		end),
		__unm = flat(function(a: vector): vector
			return -a
		end),
	},
})

function Vector2.new(x: number?, y: number?): any
	return makeVector2({ X = Datatype.float32(x), Y = Datatype.float32(y) })
end
Vector2.zero, Vector2.one = Vector2.new(0, 0), Vector2.new(1, 1)
Vector2.xAxis, Vector2.yAxis = Vector2.new(1, 0), Vector2.new(0, 1)

for kind, axes in { Vector2int16 = { "X", "Y" }, Vector3int16 = { "X", "Y", "Z" } } do
	local library, make = Datatype.define(kind, {
		text = function(fields: Datatype.Fields): string
			return `{fields.X}, {fields.Y}` .. if fields.Z then `, {fields.Z}` else ""
		end,
	})
	function library.new(...: number): any
		local fields = {}
		for index, axis in axes do
			fields[axis] = (Datatype.integer((select(index, ...))) + 32768) % 65536 - 32768
		end
		return make(fields)
	end
end

return { Vector2 = Vector2 }
