-- Properties that are views of other properties, or that do not keep quite what they are given.
local Classes = require("instance/classes")
local Datatypes = require("datatypes/all")
local Node = require("instance/node")

type Node = Node.Node

local CFrame = Datatypes.CFrame

local function same(value: any): any
	return value
end

-- Defines a property that reads and writes another through two conversions.
local function view(className: string, name: string, source: string, read: (any) -> any, write: (any, any) -> any)
	Classes.accessor(className, name, function(node: Node): any
		return read(Node.get(node, source))
	end, function(node: Node, value: any)
		local old = Node.get(node, source)
		Node.set(node, source, write(value, old))
		if name ~= source and old ~= Node.get(node, source) then
			Node.announce(node, name)
		end
	end)
end

local function negate(value: boolean): boolean
	return not value
end
view("BaseScript", "Disabled", "Enabled", negate, negate)

local function angleView(className: string, name: string, toAngles: string, fromAngles: string)
	view(className, name, "CFrame", function(frame: any): vector
		local x, y, z = frame[toAngles](frame)
		-- Roblox shows thousandths of a degree.
		return vector.floor(vector.create(x, y, z) * math.deg(1000) + vector.one / 2) / 1000
	end, function(degrees: vector, frame: any): any
		return CFrame[fromAngles](math.rad(degrees.x), math.rad(degrees.y), math.rad(degrees.z)) + frame.Position
	end)
end

for _, className in { "BasePart", "Attachment" } do
	view(className, "Position", "CFrame", function(frame: any): vector
		return frame.Position
	end, function(position: vector, frame: any): any
		return CFrame.fromMatrix(position, frame.XVector, frame.YVector, frame.ZVector)
	end)
	angleView(className, "Orientation", "ToOrientation", "fromOrientation")
end
angleView("BasePart", "Rotation", "ToEulerAnglesXYZ", "Angles")

view("BasePart", "Size", "Size", same, function(size: vector): vector
	return vector.clamp(size, vector.one * 0.001, vector.one * 2048)
end)

-- A part keeps one byte for each channel.
view("BasePart", "Color", "Color", same, function(color: any): any
	return Datatypes.Color3.fromHex(color:ToHex())
end)

view("BasePart", "BrickColor", "Color", Datatypes.BrickColor.new, function(brickColor: any): any
	return brickColor.Color
end)

view("Lighting", "TimeOfDay", "ClockTime", function(hours: number): string
	return os.date("!%H:%M:%S", math.round(hours * 3600))
end, function(text: string): number
	local parts = text:split(":")
	return (tonumber(parts[1]) or 0) + (tonumber(parts[2]) or 0) / 60 + (tonumber(parts[3]) or 0) / 3600
end)

local PVInstance = Classes.methods("PVInstance")

function PVInstance.GetPivot(node: Node): any
	if not node.class.isA.Model then
		return Node.get(node, "CFrame")
	end
	local primaryPart = Node.get(node, "PrimaryPart")
	return if primaryPart then primaryPart.CFrame else Node.get(node, "WorldPivot")
end

function PVInstance.PivotTo(node: Node, target: any)
	local move = target * PVInstance.GetPivot(node):Inverse()
	for _, moved in Node.subtree(node) do
		local property = if moved.class.isA.Model then "WorldPivot" else "CFrame"
		if moved.class.isA.PVInstance then
			Node.set(moved, property, move * Node.get(moved, property))
		end
	end
end

local Model = Classes.methods("Model")

-- Along the world's axes, ignoring each part's rotation.
function Model.GetBoundingBox(node: Node): (any, vector)
	local min, max
	for _, part in Node.descendants(node) do
		if part.class.isA.BasePart then
			local centre, reach = Node.get(part, "CFrame").Position, Node.get(part, "Size") / 2
			min, max = vector.min(min or centre, centre - reach), vector.max(max or centre, centre + reach)
		end
	end
	min, max = min or vector.zero, max or vector.zero
	return CFrame.new((min + max) / 2), max - min
end

function Model.GetExtentsSize(node: Node): vector
	return select(2, Model.GetBoundingBox(node))
end
