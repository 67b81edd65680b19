--!strict
-- What is known of each class's properties. Studio offers no list of them to Luau.

type ByClass = { [string]: string }

local USEFUL: ByClass = {
	Animation = "AnimationId",
	Atmosphere = "Density Offset Color Decay Glare Haze",
	Attachment = "CFrame Position Visible",
	BasePart = "CFrame Position Orientation Size Color Material Transparency Anchored CanCollide CanTouch CollisionGroup",
	BaseScript = "Enabled RunContext",
	Beam = "Enabled Color Transparency Texture Width0 Width1",
	BillboardGui = "Size StudsOffset AlwaysOnTop MaxDistance",
	Camera = "CFrame CameraType FieldOfView",
	ClickDetector = "MaxActivationDistance",
	Constraint = "Enabled",
	Decal = "Texture Face Color3 Transparency",
	GuiObject = "Position Size AnchorPoint Visible BackgroundColor3 BackgroundTransparency ZIndex LayoutOrder",
	Highlight = "Enabled FillColor FillTransparency OutlineColor",
	Humanoid = "Health MaxHealth WalkSpeed JumpPower JumpHeight RigType",
	ImageButton = "Image ImageColor3 ImageTransparency ScaleType",
	ImageLabel = "Image ImageColor3 ImageTransparency ScaleType",
	JointInstance = "C0 C1 Enabled",
	LayerCollector = "Enabled ResetOnSpawn",
	Light = "Enabled Brightness Color Range",
	Lighting = "Ambient OutdoorAmbient Brightness ClockTime FogEnd GlobalShadows",
	MeshPart = "MeshId TextureID",
	Part = "Shape",
	ParticleEmitter = "Enabled Texture Color Size Transparency Lifetime Rate Speed",
	Player = "UserId DisplayName",
	PostEffect = "Enabled",
	ProximityPrompt = "Enabled ActionText ObjectText HoldDuration KeyboardKeyCode MaxActivationDistance",
	ScreenGui = "DisplayOrder IgnoreGuiInset",
	ScrollingFrame = "CanvasSize AutomaticCanvasSize",
	Sound = "SoundId Volume Looped PlaybackSpeed",
	SpawnLocation = "Enabled Neutral TeamColor",
	StarterPlayer = "CharacterWalkSpeed CharacterJumpHeight CameraMode",
	Team = "TeamColor AutoAssignable",
	TextBox = "Text PlaceholderText TextColor3 TextSize TextScaled FontFace",
	TextButton = "Text TextColor3 TextSize TextScaled FontFace",
	TextLabel = "Text TextColor3 TextSize TextScaled FontFace",
	Tool = "ToolTip RequiresHandle CanBeDropped",
	UICorner = "CornerRadius",
	UIGradient = "Color Transparency Rotation",
	UIGridStyleLayout = "FillDirection SortOrder Padding CellSize CellPadding",
	UIPadding = "PaddingTop PaddingRight PaddingBottom PaddingLeft",
	UIStroke = "Color Thickness Transparency",
	ValueBase = "Value",
	Workspace = "Gravity StreamingEnabled FallenPartsDestroyHeight",
}

local REFERENCES: ByClass = {
	Beam = "Attachment0 Attachment1",
	Constraint = "Attachment0 Attachment1",
	GuiBase3d = "Adornee",
	GuiObject = "NextSelectionUp NextSelectionDown NextSelectionLeft NextSelectionRight SelectionImageObject",
	Highlight = "Adornee",
	IKControl = "ChainRoot EndEffector Target Pole",
	JointInstance = "Part0 Part1",
	LayerCollector = "Adornee",
	Model = "PrimaryPart",
	NoCollisionConstraint = "Part0 Part1",
	ObjectValue = "Value",
	PathfindingLink = "Attachment0 Attachment1",
	Sound = "SoundGroup",
	Trail = "Attachment0 Attachment1",
	ViewportFrame = "CurrentCamera",
	WeldConstraint = "Part0 Part1",
	Wire = "SourceInstance TargetInstance",
}

-- Properties that show another one, mostly with a loss. Only the other can be put back exactly.
local VIEWS: { [string]: ByClass } = {
	BrickColor = { BasePart = "Color" },
	Disabled = { BaseScript = "Enabled" },
	Font = { GuiObject = "FontFace" },
	Orientation = { BasePart = "CFrame", Attachment = "CFrame" },
	Position = { BasePart = "CFrame", Attachment = "CFrame" },
	Rotation = { BasePart = "CFrame" },
	TimeOfDay = { Lighting = "ClockTime" },
}

local Properties = {}

-- A child of that name is no property, although indexing finds it.
function Properties.read(instance: any, name: string): (boolean, any)
	local readable, value = pcall(function()
		local found = instance[name]
		if typeof(found) == "Instance" then
			instance:GetPropertyChangedSignal(name)
		end
		return found
	end)
	return readable and type(value) ~= "function" and typeof(value) ~= "RBXScriptSignal", value
end

local function lister(...: ByClass): (Instance) -> { string }
	local tables, byClass = { ... }, {}
	return function(instance: Instance): { string }
		local names = byClass[instance.ClassName]
		if names then
			return names
		end
		names = {}
		for _, known in tables do
			for className, list in known do
				for _, name in if instance:IsA(className) then string.split(list, " ") else {} do
					if not table.find(names, name) and Properties.read(instance, name) then
						table.insert(names, name)
					end
				end
			end
		end
		table.sort(names)
		byClass[instance.ClassName] = names
		return names
	end
end

Properties.useful = lister(USEFUL, REFERENCES)
Properties.references = lister(REFERENCES)

function Properties.behind(instance: Instance, name: string): string
	for className, other in VIEWS[name] or {} do
		if instance:IsA(className) then
			return other
		end
	end
	return name
end

return Properties
