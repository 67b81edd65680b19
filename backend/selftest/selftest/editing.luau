--!strict
-- The step that tries what editing and restoring rely on. All of it happens outside the place.

local function expect(holds: any, otherwise: string)
	if not holds then
		error(otherwise, 0)
	end
end

local function sample(): (any, any)
	local model = Instance.new("Model")
	for size = 1, 30 do
		local part = Instance.new("Part")
		part.Size = Vector3.new(size, 1, 1)
		part.Parent = model
	end
	model.PrimaryPart = model:GetChildren()[2]
	return model, model:GetChildren()
end

local function expectInOrder(model: any)
	for size, part in model:GetChildren() do
		expect(part.Size.X == size, "children came in another order")
	end
	expect(model.PrimaryPart == model:GetChildren()[2], "a reference inside it was lost")
end

local probes: { [string]: () -> () } = {}

function probes.serialize()
	local service = game:GetService("SerializationService")
	expectInOrder(service:DeserializeInstancesAsync(service:SerializeInstancesAsync({ (sample()) }))[1])
end

function probes.order()
	local model, parts = sample()
	expectInOrder(model:Clone())
	parts[1].Parent = nil
	parts[1].Parent = model
	local children = model:GetChildren()
	expect(children[1] == parts[2] and children[#parts] == parts[1], "removing a child reordered the others")
end

function probes.rehearse()
	local part: any = Instance.new("Part")
	local accepted = pcall(function()
		part.Size = "large"
	end)
	part.Position = Vector3.new(1, 2, 3)
	expect(not accepted and part.CFrame.Y == 2, "an instance outside the place takes writes differently")
end

function probes.selection()
	game:GetService("Selection"):Get()
end

return function(args: any): { value: { [string]: { holds: boolean, detail: string } } }
	local verdicts = {}
	for _, name in args.probes do
		local holds, detail = pcall(probes[name])
		verdicts[name] = { holds = holds, detail = tostring(detail or "") }
	end
	return { value = verdicts }
end
