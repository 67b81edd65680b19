--!strict
-- Makes an instance match what the disk describes, as Rojo's plugin does.

type Wanted = { name: string, class: string, source: string?, keepsUnknown: boolean, children: { Wanted } }

local function childFor(parent: Instance, wanted: Wanted, taken: { [Instance]: boolean }): Instance
	if parent == game then
		return game:GetService(wanted.name)
	end
	for _, child in parent:GetChildren() do
		if not taken[child] and child.Name == wanted.name and child.ClassName == wanted.class then
			return child
		end
	end
	local made = Instance.new(wanted.class)
	made.Name = wanted.name
	made.Parent = parent
	return made
end

local function reconcile(instance: any, wanted: Wanted): ()
	if wanted.source and instance.Source ~= wanted.source then
		instance.Source = wanted.source
	end
	local taken = {}
	for _, wantedChild in wanted.children do
		local child = childFor(instance, wantedChild, taken)
		taken[child] = true
		reconcile(child, wantedChild)
	end
	for _, child in instance:GetChildren() do
		if not taken[child] and not wanted.keepsUnknown then
			child.Parent = nil
		end
	end
end

return reconcile
