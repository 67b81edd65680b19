-- A rough picture of Workspace, for screen_capture and CaptureService: each part is a rectangle of its colour.
local Box = require("core/box")
local Classes = require("instance/classes")
local Datatypes = require("datatypes/all")
local Node = require("instance/node")
local Scheduler = require("core/scheduler")
local Switches = require("core/switches")
local World = require("world")

type Node = Node.Node

local Viewport = {}

local FOCAL_LENGTH_PER_WIDTH = 130 / 320
local MAX_PARTS = 500
-- The largest read that has been measured to work.
local LARGEST_READ = 2048 * 1024

-- The size of the latest picture.
local width, height = 0, 0

local function fill(pixels: buffer, color: any, from: vector, to: vector)
	local left, right = math.clamp(from.x // 1, 0, width), math.clamp(to.x // 1, 0, width)
	local pixel = string.char(math.round(color.R * 255), math.round(color.G * 255), math.round(color.B * 255), 255)
	local row = pixel:rep(right - left)
	for y = math.max(from.y // 1, 0), math.min(to.y // 1, height) - 1 do
		buffer.writestring(pixels, (y * width + left) * 4, row)
	end
end

-- The rectangle that a part covers on screen, and the depth of its farthest corner.
local function project(part: Node, eye: any): { part: Node, from: vector, to: vector, depth: number }
	local frame, size = eye:ToObjectSpace(Node.get(part, "CFrame")), Node.get(part, "Size")
	local shape = { part = part, from = vector.one * math.huge, to = vector.one * -math.huge, depth = 0 }
	for index = 0, 7 do
		local corner = frame * (size * (vector.create(index % 2, index // 2 % 2, index // 4) - vector.one / 2))
		local scale = FOCAL_LENGTH_PER_WIDTH * width / math.max(-corner.z, 0.1)
		local point = vector.create(width / 2 + corner.x * scale, height / 2 - corner.y * scale, 0)
		shape.from, shape.to = vector.min(shape.from, point), vector.max(shape.to, point)
		shape.depth = math.max(shape.depth, -corner.z)
	end
	return shape
end

-- Returns RGBA pixels, seen from the given CFrame or else from the camera.
function Viewport.render(world: World.World, viewpoint: any?, size: string?): buffer
	local across, down = string.match(size or "320x180", "(%d+)x(%d+)")
	width, height = tonumber(across) :: number, tonumber(down) :: number
	local workspace = world.services.Workspace
	local camera = Node.get(workspace, "CurrentCamera")
	local eye = viewpoint or (if camera then camera.CFrame else Datatypes.CFrame.identity)
	local shapes = {}
	for _, part in Node.descendants(workspace) do
		if #shapes < MAX_PARTS and part.class.isA.BasePart and part.class.name ~= "Terrain" then
			table.insert(shapes, project(part, eye))
		end
	end
	table.sort(shapes, function(a: any, b: any): boolean
		return a.depth > b.depth
	end)
	local pixels = buffer.create(width * height * 4)
	fill(pixels, Datatypes.Color3.fromRGB(135, 190, 235), vector.zero, vector.create(width, height, 0))
	for _, shape in shapes do
		if shape.depth > 0 and Node.get(shape.part, "Transparency") < 1 then
			fill(pixels, Node.get(shape.part, "Color"), shape.from, shape.to)
		end
	end
	return pixels
end

local captures: { [string]: buffer } = {}
local lastCapture = 0

Classes.methods("CaptureService").CaptureScreenshot = function(service: Node, onReady: (string) -> ())
	if Switches.is("capture", "works") then
		lastCapture += 1
		local contentId = `rbxtemp://{lastCapture}`
		captures[contentId] = Viewport.render(service.world, nil, Switches.get("viewport"))
		Scheduler.task.delay(0, onReady, contentId)
	end
end

Classes.methods("AssetService").CreateEditableImageAsync = function(_: Node, content: any): any
	local image = Node.new("EditableImage")
	image.kind = "Object"
	image.pixels = captures[Box.expect(content, "Content").Uri] or Box.fail("Failed to load texture")
	image.properties.Size = Datatypes.Vector2.new(width, height)
	Scheduler.yield()
	return image.proxy
end

local EditableImage = Classes.methods("EditableImage")

function EditableImage.ReadPixelsBuffer(image: Node, position: any, size: any): buffer
	if not image.pixels or position.X + size.X > width or position.Y + size.Y > height then
		Box.fail("The region is outside the image")
	elseif size.X * size.Y > LARGEST_READ then
		Box.fail("The region is too large")
	end
	local region = buffer.create(size.X * size.Y * 4)
	for row = 0, size.Y - 1 do
		buffer.copy(region, row * size.X * 4, image.pixels, ((position.Y + row) * width + position.X) * 4, size.X * 4)
	end
	return region
end

function EditableImage.Destroy(image: Node)
	image.pixels = nil
end

return Viewport
