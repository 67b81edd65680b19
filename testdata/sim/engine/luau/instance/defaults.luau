-- What a property holds until it is set: Roblox's default for the common ones, and otherwise its type's zero.
local Classes = require("instance/classes")
local Datatypes = require("datatypes/all")
local Enums = require("datatypes/enum")
local Values = require("instance/values")

local Defaults = {}

local rgb, UDim2, Vector2 = Datatypes.Color3.fromRGB, Datatypes.UDim2, Datatypes.Vector2

local BY_CLASS: { [string]: { [string]: any } } = {
	Instance = { Archivable = true },
	BasePart = {
		CanCollide = true,
		CanQuery = true,
		CanTouch = true,
		CastShadow = true,
		CollisionGroup = "Default",
		Color = rgb(163, 162, 165),
		Material = "Plastic",
		Size = vector.create(4, 1.2, 2),
	},
	Part = { Shape = "Block" },
	SpawnLocation = { Duration = 10, Neutral = true },
	Workspace = { FallenPartsDestroyHeight = -500, FallHeightEnabled = true, Gravity = 196.2 },
	Lighting = {
		Ambient = rgb(70, 70, 70),
		Brightness = 3,
		ClockTime = 14.5,
		FogColor = rgb(192, 192, 192),
		FogEnd = 100000,
		GlobalShadows = true,
		OutdoorAmbient = rgb(70, 70, 70),
		ShadowSoftness = 0.2,
	},
	Camera = {
		CFrame = Datatypes.CFrame.lookAt(vector.create(0, 20, 40), vector.zero),
		FieldOfView = 70,
		ViewportSize = Vector2.new(320, 180),
	},
	Humanoid = { Health = 100, JumpHeight = 7.2, JumpPower = 50, MaxHealth = 100, WalkSpeed = 16 },
	Players = { CharacterAutoLoads = true, MaxPlayers = 12, RespawnTime = 3 },
	StarterPlayer = { CharacterJumpPower = 50, CharacterWalkSpeed = 16 },
	Light = { Brightness = 1, Color = rgb(255, 255, 255) },
	PointLight = { Range = 8 },
	Decal = { Color3 = rgb(255, 255, 255), Face = "Front" },
	Sound = { PlaybackSpeed = 1, Volume = 0.5 },
	LayerCollector = { ResetOnSpawn = true },
	GuiObject = { BackgroundColor3 = rgb(163, 162, 165), BorderSizePixel = 1, Visible = true, ZIndex = 1 },
	TextLabel = { Text = "Label", TextSize = 8 },
	TextButton = { Text = "Button", TextSize = 8 },
	TextBox = { Text = "TextBox", TextSize = 8 },
	UserInputService = { KeyboardEnabled = true, MouseEnabled = true },
}

local BY_TYPE: { [string]: any } = {
	boolean = false,
	number = 0,
	string = "",
	ContentId = "",
	ProtectedString = "",
	BrickColor = Datatypes.BrickColor.new("Medium stone grey"),
	CFrame = Datatypes.CFrame.identity,
	Color3 = rgb(0, 0, 0),
	ColorSequence = Datatypes.ColorSequence.new(rgb(255, 255, 255)),
	Content = Datatypes.Content.none,
	Faces = Datatypes.Faces.new(),
	Axes = Datatypes.Axes.new(),
	Font = Datatypes.Font.fromName("LegacyArial"),
	NumberRange = Datatypes.NumberRange.new(0),
	NumberSequence = Datatypes.NumberSequence.new(0),
	PhysicalProperties = Datatypes.PhysicalProperties.new(0.7, 0.3, 0.5),
	Ray = Datatypes.Ray.new(),
	Rect = Datatypes.Rect.new(),
	UDim = Datatypes.UDim.new(),
	UDim2 = UDim2.new(),
	Vector2 = Vector2.zero,
	Vector3 = vector.zero,
}

for className, values in BY_CLASS do
	for name, value in values do
		values[name] = Values.coerce(Classes.member(className, name), value)
	end
end

function Defaults.of(class: Classes.Class, member: Classes.Member): any
	local ancestor: Classes.Class? = class
	while ancestor do
		local value = BY_CLASS[ancestor.name] and BY_CLASS[ancestor.name][member.name]
		if value ~= nil then
			return value
		end
		ancestor = ancestor.super
	end
	local enumName = member.kind:match("^Enum%.(%w+)$")
	if enumName then
		return Enums.coerce(enumName, 0) or Enums.global[enumName]:GetEnumItems()[1]
	end
	return member.name == "Enabled" or BY_TYPE[member.kind]
end

return Defaults
