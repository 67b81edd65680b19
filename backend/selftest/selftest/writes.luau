--!strict
-- The step that tries one kind of write in a scratch folder, which is never saved and is gone when the call ends.

local SOURCE_LIMIT = 200000

local function expect(holds: any, otherwise: string)
	if not holds then
		error(otherwise, 0)
	end
end

local function scriptIn(folder: Instance): any
	local module = Instance.new("ModuleScript")
	module.Parent = folder
	return module
end

local probes: { [string]: (folder: Instance) -> () } = {}

function probes.instances(folder: Instance)
	local part = Instance.new("Part")
	part.Size = Vector3.new(1, 2, 3)
	part:SetAttribute("Tried", true)
	part:AddTag("StudioSidecarSelftest")
	part.Parent = folder
	expect(
		part.Size.Y == 2 and part:GetAttribute("Tried") and part:HasTag("StudioSidecarSelftest"),
		"a change was lost"
	)
end

function probes.scripts(folder: Instance)
	local module = scriptIn(folder)
	module.Source = "return 1"
	expect(module.Source == "return 1", "the source was not kept")
end

function probes.largeSource(folder: Instance)
	local module, large = scriptIn(folder), "--" .. string.rep("x", SOURCE_LIMIT)
	local editor = game:GetService("ScriptEditorService")
	editor:UpdateSourceAsync(module, function(): string
		return large
	end)
	expect(editor:GetEditorSource(module) == large, "the source was not kept whole")
end

function probes.parentingProbe(folder: Instance)
	expect(pcall(scriptIn, Instance.new("Folder")) == pcall(scriptIn, folder), "only one of the two is allowed")
end

function probes.staging(folder: Instance)
	folder.Parent = game:GetService("PluginGuiService")
end

return function(args: any): { value: { [string]: { holds: boolean, detail: string } } }
	local verdicts = {}
	for _, name in args.probes do
		local folder = Instance.new("Folder")
		folder.Name, folder.Archivable = "StudioSidecarSelftest", false
		local holds, detail = pcall(function()
			folder.Parent = game:GetService("ServerStorage")
			probes[name](folder)
		end)
		folder:Destroy()
		verdicts[name] = { holds = holds, detail = tostring(detail or "") }
	end
	return { value = verdicts }
end
