--!strict
-- Finds the scripts that are saved with a place, and reads them.

local Codec = require("@core/codec")
local Route = require("@mirror/route")
local Values = require("@core/values")
local pace = require("@core/pace")

export type Found = { script: LuaSourceContainer, route: string }
type Located = { route: string, hash: number }

local BUCKETS = 256

-- Naming what is not saved, and not what is, keeps a service that Roblox adds from being missed.
local NOT_SAVED = {
	CoreGui = true,
	CorePackages = true,
	Player = true,
	PluginDebugService = true,
	PluginGuiService = true,
	RobloxPluginGuiService = true,
	ScriptContext = true,
	StreamingService = true,
}

local Scripts = { BUCKETS = BUCKETS, NOT_SAVED = NOT_SAVED, editorWithheld = false, walked = {} :: { Instance } }

local function locate(instance: Instance, known: { [Instance]: Located | false }): Located | false
	if known[instance] == nil then
		local parent = instance.Parent
		local above = parent and not NOT_SAVED[instance.ClassName] and locate(parent, known)
		local segment = above and Route.segment(parent :: Instance, instance)
		known[instance] = false
		if above and segment then
			local hash = above.hash
			for i = 1, #segment do
				hash = (hash * 257 + string.byte(segment, i)) % 16777213
			end
			known[instance] = { route = if parent == game then segment else `{above.route}/{segment}`, hash = hash }
		end
	end
	return known[instance]
end

local function savedUnder(top: Instance): { Instance }
	if NOT_SAVED[top.ClassName] then
		return {}
	end
	local all = top:GetDescendants()
	table.insert(all, top)
	return all
end

local function isScript(instance: Instance): boolean
	return instance:IsA("LuaSourceContainer")
end

-- Groups the scripts by a hash of their route, so that one change alters one small bucket.
function Scripts.byBucket(): { [number]: { Found } }
	local buckets = {}
	Scripts.walked = {}
	local known: { [Instance]: Located | false } = { [game] = { route = "", hash = 0 } }
	for _, top in game:GetChildren() do
		local readable, instances = pcall(savedUnder, top)
		instances = if readable then instances else {}
		table.move(instances, 1, #instances, #Scripts.walked + 1, Scripts.walked)
		for i, instance in instances do
			-- Some of Roblox's own instances raise an error at any touch, and so does the way up through one.
			local ok, located: any = pcall(isScript, instance)
			if ok and located then
				ok, located = pcall(locate, instance, known)
			end
			located = ok and located
			if located then
				local bucket = located.hash % BUCKETS
				buckets[bucket] = buckets[bucket] or {}
				table.insert(buckets[bucket], { script = instance, route = located.route })
			end
			if i % 256 == 0 then
				pace()
			end
		end
	end
	return buckets
end

local function editorSource(script: any): string
	return game:GetService("ScriptEditorService"):GetEditorSource(script)
end

local function savedSource(script: any): string
	return script.Source
end

-- What the script editor shows, or nil when Roblox lets us read nothing.
function Scripts.source(script: Instance): string?
	local readable, source = pcall(editorSource, script)
	if not readable then
		readable, source = pcall(savedSource, script)
		Scripts.editorWithheld = Scripts.editorWithheld or readable
	end
	return if readable then source else nil
end

local hashes: { [string]: string } = {}

-- A write's call checks the place twice, and most texts are the same both times.
function Scripts.hash(text: string): string
	hashes[text] = hashes[text] or Codec.hash(text)
	return hashes[text]
end

local lineages: { [Instance]: string } = {}

local function lineage(parent: Instance?): string
	if not parent or parent == game then
		return ""
	end
	if not lineages[parent] then
		local above = lineage(parent.Parent)
		lineages[parent] = `{above}{if above == "" then "" else ","}"{parent.ClassName}"`
	end
	return lineages[parent]
end

-- Call this after changing the tree.
function Scripts.forget()
	table.clear(lineages)
end

-- All that is kept of a script besides its source, as JSON. It is built by hand because every check needs it.
function Scripts.facts(script: any): string
	local facts = `\{"className":"{script.ClassName}","ancestors":[{lineage(script.Parent)}]`
	if script:IsA("BaseScript") then
		facts ..= `,"enabled":{script.Enabled},"runContext":"{script.RunContext.Name}"`
	end
	local attributes, tags = script:GetAttributes(), script:GetTags()
	if next(attributes) then
		facts ..= `,"attributes":{Values.encode(attributes)}`
	end
	if #tags > 0 then
		table.sort(tags)
		facts ..= `,"tags":{Values.encode(tags)}`
	end
	return facts .. "}"
end

return Scripts
