-- CFrame: a position and the three columns of a rotation matrix.
local Box = require("core/box")
local Datatype = require("datatypes/datatype")

type Fields = Datatype.Fields

local X, Y, Z = vector.create(1, 0, 0), vector.create(0, 1, 0), vector.create(0, 0, 1)

local CFrame, make
local getters, methods, operators = {}, {}, {}

function operators.__mul(frame: any, other: any): any
	Box.expect(frame, "CFrame")
	return if type(other) == "vector" then frame:PointToWorldSpace(other) else frame:ToWorldSpace(other)
end

function operators.__add(frame: any, offset: vector): any
	return CFrame.fromMatrix(frame.Position + offset, frame.XVector, frame.YVector, frame.ZVector)
end

function operators.__sub(frame: any, offset: vector): any
	return frame + -offset
end

CFrame, make = Datatype.define("CFrame", {
	getters = getters,
	methods = methods,
	operators = operators,
	text = function(fields: Fields): string
		return Datatype.list("%.9g", methods.GetComponents(make(fields)))
	end,
})

function CFrame.fromMatrix(position: vector, x: vector, y: vector, z: vector?): any
	return make({
		Position = Box.expect(position, "Vector3"),
		XVector = Box.expect(x, "Vector3"),
		YVector = Box.expect(y, "Vector3"),
		ZVector = z or vector.normalize(vector.cross(x, y)),
	})
end

local function fromQuaternion(position: vector, x: number, y: number, z: number, w: number): any
	local s = 2 / (x * x + y * y + z * z + w * w)
	return CFrame.fromMatrix(
		position,
		vector.create(1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)),
		vector.create(s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)),
		vector.create(s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y))
	)
end

function CFrame.lookAt(position: vector, target: vector, up: vector?): any
	local back = vector.normalize(position - target)
	local right = vector.cross(up or Y, back)
	right = if vector.magnitude(right) > 1e-6 then vector.normalize(right) else X
	return CFrame.fromMatrix(position, right, vector.cross(back, right), back)
end

function CFrame.new(...: any): any
	local count, n = select("#", ...), { ... }
	if count <= 1 then
		return CFrame.fromMatrix(if count == 1 then n[1] else vector.zero, X, Y, Z)
	elseif count == 2 then
		return CFrame.lookAt(n[1], n[2])
	end
	local position = vector.create(n[1], n[2], n[3])
	if count == 3 then
		return CFrame.fromMatrix(position, X, Y, Z)
	elseif count == 7 then
		return fromQuaternion(position, n[4], n[5], n[6], n[7])
	elseif count ~= 12 then
		Box.fail(`Invalid number of arguments: {count}`)
	end
	local x, y, z = vector.create(n[4], n[7], n[10]), vector.create(n[5], n[8], n[11]), vector.create(n[6], n[9], n[12])
	return CFrame.fromMatrix(position, x, y, z)
end

function CFrame.fromAxisAngle(axis: vector, angle: number): any
	local part = vector.normalize(axis) * math.sin(angle / 2)
	return fromQuaternion(vector.zero, part.x, part.y, part.z, math.cos(angle / 2))
end

function CFrame.Angles(x: number, y: number, z: number): any
	return CFrame.fromAxisAngle(X, x) * CFrame.fromAxisAngle(Y, y) * CFrame.fromAxisAngle(Z, z)
end

function CFrame.fromOrientation(x: number, y: number, z: number): any
	return CFrame.fromAxisAngle(Y, y) * CFrame.fromAxisAngle(X, x) * CFrame.fromAxisAngle(Z, z)
end

CFrame.fromEulerAnglesXYZ, CFrame.fromEulerAnglesYXZ = CFrame.Angles, CFrame.fromOrientation
CFrame.identity = CFrame.new()

for _, axis in { "X", "Y", "Z" } do
	getters[axis] = function(fields: Fields): number
		return fields.Position[axis]
	end
end

function getters.Rotation(fields: Fields): any
	return CFrame.fromMatrix(vector.zero, fields.XVector, fields.YVector, fields.ZVector)
end

function getters.RightVector(fields: Fields): vector
	return fields.XVector
end

function getters.UpVector(fields: Fields): vector
	return fields.YVector
end

function getters.LookVector(fields: Fields): vector
	return -fields.ZVector
end

function methods.GetComponents(frame: any): ...number
	local p, x, y, z = frame.Position, frame.XVector, frame.YVector, frame.ZVector
	return p.x, p.y, p.z, x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z
end

function methods.VectorToWorldSpace(frame: any, direction: vector): vector
	return frame.XVector * direction.x + frame.YVector * direction.y + frame.ZVector * direction.z
end

function methods.VectorToObjectSpace(frame: any, direction: vector): vector
	local dot = vector.dot
	return vector.create(dot(frame.XVector, direction), dot(frame.YVector, direction), dot(frame.ZVector, direction))
end

function methods.PointToWorldSpace(frame: any, point: vector): vector
	return frame.Position + frame:VectorToWorldSpace(point)
end

function methods.PointToObjectSpace(frame: any, point: vector): vector
	return frame:VectorToObjectSpace(point - frame.Position)
end

function methods.Inverse(frame: any): any
	local turn = methods.VectorToObjectSpace
	return CFrame.fromMatrix(frame:PointToObjectSpace(vector.zero), turn(frame, X), turn(frame, Y), turn(frame, Z))
end

function methods.ToWorldSpace(frame: any, other: any): any
	local turn = methods.VectorToWorldSpace
	local x, y, z = turn(frame, other.XVector), turn(frame, other.YVector), turn(frame, other.ZVector)
	return CFrame.fromMatrix(frame:PointToWorldSpace(other.Position), x, y, z)
end

function methods.ToObjectSpace(frame: any, other: any): any
	return frame:Inverse() * other
end

function methods.ToEulerAnglesXYZ(frame: any): (number, number, number)
	local x, y, z = frame.XVector, frame.YVector, frame.ZVector
	return math.atan2(-z.y, z.z), math.asin(math.clamp(z.x, -1, 1)), math.atan2(-y.x, x.x)
end

function methods.ToOrientation(frame: any): (number, number, number)
	local x, y, z = frame.XVector, frame.YVector, frame.ZVector
	return math.asin(math.clamp(-z.y, -1, 1)), math.atan2(z.x, z.z), math.atan2(x.y, y.y)
end
methods.ToEulerAnglesYXZ = methods.ToOrientation

return CFrame
