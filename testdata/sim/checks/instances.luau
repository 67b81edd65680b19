local function fails(fragment: string, work: () -> ...any)
	local ok, problem = pcall(work)
	assert(not ok and problem:find(fragment, 1, true), `wanted "{fragment}", got {problem}`)
end

local function refuses(instance: Instance, property: string, value: any, fragment: string)
	fails(fragment, function()
		instance[property] = value
	end)
end

local locked, unnamed = 0, 0
for _, service in game:GetChildren() do
	local ok, name = pcall(function(): string
		return service.Name
	end)
	locked += if ok then 0 else 1
	unnamed += if name == "Instance" then 1 else 0
end
assert(#game:GetChildren() > 100 and locked > 0 and unnamed > 0, "game has many odd children")
assert(game["Run Service"] == game:GetService("RunService"), "services have odd names")
assert(game.CoreGui:FindFirstChildWhichIsA("LuaSourceContainer", true), "CoreGui has scripts")
assert(game:FindService("SerializationService") == nil, "some services are made on demand")

local model = Instance.new("Model", workspace)
local part = Instance.new("Part", model)
assert(type(part) == "userdata" and typeof(part) == "Instance" and part:IsA("PVInstance"), "types")
part.Transparency, part.Material, part.Name = 0.1, "Neon", 5
assert(part.Transparency == 0.10000000149011612 and part.Material == Enum.Material.Neon, "stored values")
assert(part:GetFullName() == "Workspace.Model.5" and model["5"] == part, "names")
part.Position, part.Orientation = Vector3.new(1, 2, 3), Vector3.new(10, 20, 30)
assert(part.CFrame.Y == 2 and part.Orientation == Vector3.new(10, 20, 30), "views of CFrame")
part.BrickColor = BrickColor.new("Bright red")
assert(part.Color == Color3.fromRGB(196, 40, 28) and part.BrickColor.Number == 21, "views of Color")

refuses(part, "Position", "up", "Unable to assign property Position. Vector3 expected, got string")
refuses(part, "Material", Enum.PartType.Ball, "Invalid value")
refuses(part, "ClassName", "Folder", "read only")
refuses(part, "Colour", 1, 'Colour is not a valid member of Part "Workspace.Model.5"')
refuses(model, "PrimaryPart", model, "BasePart expected")
refuses(model, "Parent", part, "circular reference")
refuses(workspace, "Parent", nil, "is locked")
fails("Unable to create", function()
	Instance.new("Workspace")
end)
fails("Expected ':' not '.'", part.Destroy)
fails("not a supported attribute type", function()
	part:SetAttribute("List", {})
end)
fails("does not model", function()
	part:GetMass()
end)

local events = {}
part:GetAttributeChangedSignal("Spot"):Connect(function()
	table.insert(events, "attribute")
end)
game.CollectionService:GetInstanceAddedSignal("Mine"):Once(function()
	table.insert(events, "tag")
end)
part:SetAttribute("Spot", CFrame.new(1, 2, 3))
game.CollectionService:AddTag(part, "Mine")
assert(#events == 0 and game:GetService("RunService").Heartbeat:Wait() > 0, "events are deferred")
assert(table.concat(events, " ") == "attribute tag", "events arrive in order")
assert(workspace:QueryDescendants("BasePart.Mine[$Spot]:not([Anchored = true])")[1] == part, "selectors")

model.PrimaryPart = part
Instance.new("Folder", model).Archivable = false
local serializer = game:GetService("SerializationService")
local restored = serializer:DeserializeInstancesAsync(serializer:SerializeInstancesAsync({ model }))[1]
for _, copy in { model:Clone(), restored } do
	local child = copy.PrimaryPart
	assert(child.Parent == copy and #copy:GetChildren() == 1, "references follow the copy")
	assert(child.CFrame == part.CFrame and child.Material == part.Material and child:HasTag("Mine"), "state is copied")
	assert(child:GetAttribute("Spot") == CFrame.new(1, 2, 3), "attributes are copied")
end

model:Destroy()
assert(part.Parent == nil, "Destroy takes the subtree apart")
refuses(part, "Parent", workspace, "is locked")

return "passed"
