--!strict
-- What an instance holds at this point of a batch: what the batch has set, or else what Studio has.

local Batch = require("@change/batch")
local Codec = require("@core/codec")
local Properties = require("@values/properties")
local Scripts = require("@mirror/scripts")
local Tree = require("@paths/tree")
local Values = require("@core/values")

type Node = Tree.Node
export type Aspect = "property" | "attribute" | "tag" | "source"

local LONGEST_FINGERPRINT = 32

local State = {}

function State.isScript(node: Node): boolean
	return node.real:IsA("LuaSourceContainer")
end

function State.holdsScript(node: Node): boolean
	if not node.touched then
		return State.isScript(node) or node.real:FindFirstChildWhichIsA("LuaSourceContainer", true) ~= nil
	end
	for _, child in Tree.children(node) do
		if State.holdsScript(child) then
			return true
		end
	end
	return State.isScript(node)
end

-- Marks the node and its ancestors as no longer what Studio has.
function State.touch(node: Node?)
	while node do
		node.touched = true
		node = node.parent
	end
end

local function stored(real: any, aspect: Aspect, key: string): any
	if aspect == "attribute" then
		return real:GetAttribute(key)
	elseif aspect == "tag" then
		return real:HasTag(key)
	elseif aspect == "source" then
		local source = Scripts.source(real)
		return source and Scripts.hash(source)
	end
	local value = real[key]
	return if typeof(value) == "Instance" then Tree.nodeOf(value) else value
end

-- A source is given as its hash, and an instance as its node.
function State.get(node: Node, aspect: Aspect, key: string): any
	local held = node.values and node.values[aspect] and node.values[aspect][key]
	local value = if held then held[1] else stored(node.real, aspect, key)
	local isGone = type(value) == "table" and not Tree.within(value, Tree.root)
	return if isGone then nil else value
end

function State.hold(node: Node, aspect: Aspect, key: string, value: any)
	node.values = node.values or {}
	node.values[aspect] = node.values[aspect] or {}
	node.values[aspect][key] = { value }
end

-- The names of the node's attributes or tags, in order.
function State.keys(node: Node, aspect: Aspect): { string }
	local candidates = table.clone(node.values and node.values[aspect] or {})
	for key, tag in if aspect == "tag" then node.real:GetTags() else node.real:GetAttributes() do
		candidates[if aspect == "tag" then tag else key] = true
	end
	local keys = {}
	for key in candidates do
		local value = State.get(node, aspect, key)
		if value or (value == false and aspect == "attribute") then
			table.insert(keys, key)
		end
	end
	table.sort(keys)
	return keys
end

-- A short text that differs when the value does. Fractions are compared as 32-bit floats, which most properties are.
function State.fingerprint(value: any): string
	if type(value) == "table" then
		return Codec.hash(Tree.route(value))
	elseif type(value) == "number" and value % 1 ~= 0 then
		return string.format("%.9g", (string.unpack("f", string.pack("f", value))))
	end
	local text = if type(value) == "userdata"
			or type(value) == "vector"
			or type(value) == "string"
		then Values.encode(value)
		else tostring(value)
	return if #text > LONGEST_FINGERPRINT + 2 then Codec.hash(text) else text
end

local function describe(node: Node): string
	local parts, real = { node.real.ClassName }, node.real
	for _, name in Properties.useful(real) do
		if Properties.behind(real, name) == name and not table.find(Properties.references(real), name) then
			table.insert(parts, State.get(node, "property", name) or false)
		end
	end
	for _, name in State.keys(node, "attribute") do
		table.insert(parts, { name, State.get(node, "attribute", name) })
	end
	table.insert(parts, State.keys(node, "tag"))
	table.insert(parts, State.isScript(node) and State.get(node, "source", "") or false)
	local children = {}
	for _, child in Tree.children(node) do
		if State.get(child, "property", "Archivable") then
			table.insert(children, `{#child.name} {child.name}{describe(child)}`)
		end
	end
	table.sort(children)
	return Values.encode(parts) .. `({table.concat(children)})`
end

-- Changes when someone works on the subtree: its instances, useful properties, attributes, tags or sources.
function State.digest(node: Node): string
	return Codec.hash(describe(node))
end

-- The step that would give the node this value.
function State.step(node: Node, aspect: Aspect, key: string, value: any): any
	local step: any = { kind = "set", at = Batch.ref(node), aspect = aspect, key = key }
	if type(value) == "table" then
		step.ref = Batch.ref(value)
	else
		step.value = value
	end
	return step
end

return State
