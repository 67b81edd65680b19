--!strict
-- Sets one property, attribute, tag or source.

local Batch = require("@change/batch")
local Decode = require("@values/decode")
local Properties = require("@values/properties")
local References = require("@change/references")
local Source = require("@change/source")
local State = require("@change/state")
local Tree = require("@paths/tree")

type Node = Tree.Node
type Aspect = State.Aspect

local Assign = {}

local function write(real: any, aspect: Aspect, key: string, value: any)
	if aspect == "attribute" then
		real:SetAttribute(key, value)
	elseif aspect == "tag" then
		(if value then real.AddTag else real.RemoveTag)(real, key)
	else
		real[key] = if type(value) == "table" then value.real else value
	end
end

-- An instance like this one that is nowhere in the place. Services have none.
local function shadowOf(node: Node): any
	if node.shadow == nil then
		local made, shadow = pcall(Instance.new, node.real.ClassName)
		node.shadow = made and shadow
		local names = if made then Properties.useful(node.real) else {}
		-- Backwards, MaxHealth comes before Health.
		for i = #names, 1, -1 do
			local value = State.get(node, "property", names[i])
			if type(value) ~= "table" and Properties.behind(node.real, names[i]) == names[i] then
				pcall(write, shadow, "property", names[i], value)
			end
		end
	end
	return node.shadow
end

-- Tries the inverse and then the write on a stand-in. Returns whether it is known what Studio will keep, and that.
local function rehearse(node: Node, aspect: Aspect, key: string, watched: string, old: any, value: any): (boolean, any)
	if aspect == "attribute" then
		write(Instance.new("Folder"), aspect, key, value)
	end
	if aspect ~= "property" or key == "PrimaryPart" then
		return true, value
	end
	local shadow = shadowOf(node)
	if not shadow then
		Batch.report(Batch.notes, `Whether {Tree.path(node)} accepts {key} shows only when it is written.`)
		return watched == key, value
	end
	write(shadow, aspect, watched, old)
	write(shadow, aspect, key, value)
	if type(value) == "table" then
		shadow[key] = nil
		return true, value
	end
	return true, shadow[watched]
end

local function perform(node: Node, aspect: Aspect, key: string, watched: string, value: any)
	if aspect == "source" then
		return Source.write(node, Batch.op.patch, value)
	end
	local old = if aspect == "property" then node.real[watched] else State.get(node, aspect, key)
	write(node.real, aspect, key, value)
	return Batch.onFailure(function()
		write(node.real, aspect, watched, old)
	end)
end

function Assign.set(node: Node, aspect: Aspect, key: string, value: any, expect: string?)
	local watched = if aspect == "property" then Properties.behind(node.real, key) else key
	if Batch.mode == "live" then
		return perform(node, aspect, key, watched, value)
	end
	local old = State.get(node, aspect, watched)
	local fingerprint = if aspect == "source" then tostring else State.fingerprint
	local before = fingerprint(old)
	if aspect == "source" and not old then
		Batch.fail(`Studio does not let {Tree.path(node)} be read`)
	elseif type(old) ~= "table" and not Decode.knows(old) then
		Batch.fail(`the present value of {key} could not be put back afterwards`)
	elseif expect and expect ~= before and (old ~= value or Batch.op.guard) then
		Batch.conflict(if aspect == "source" then Tree.path(node) else `The {aspect} {key} of {Tree.path(node)}`)
	end
	if Batch.op.guard or (old == value and watched == key) then
		return
	end
	local known, kept = rehearse(node, aspect, key, watched, old, value)
	local step, undo = State.step(node, aspect, key, value), State.step(node, aspect, watched, old)
	if known then
		State.hold(node, aspect, watched, kept)
	end
	if type(value) == "table" then
		References.note(node.real, key, value.real)
	end
	State.touch(node)
	step.expect, undo.expect = if node.fresh then nil else before, if known then fingerprint(kept) else nil
	return Batch.emit(step, { undo })
end

-- Reads the value of a "set" operation. resolve finds the instance that it names, if it names one.
function Assign.decode(node: Node, op: Batch.Op, resolve: (Batch.Ref) -> Node): any
	local aspect, key, like = op.aspect, op.key or "", nil
	if aspect == "source" and not State.isScript(node) then
		Batch.fail(`{Tree.path(node)} is a {node.real.ClassName}, which has no source`)
	elseif aspect == "property" and not Properties.read(node.real, key) then
		Batch.fail(`{key} is not a property of {node.real.ClassName}, or Roblox withholds it`, "bad_property")
	elseif aspect == "property" then
		like = State.get(node, aspect, key)
		like = if key == "CustomPhysicalProperties" then PhysicalProperties.new(1, 1, 1) else like
	elseif aspect == "attribute" and type(op.value) == "table" then
		like = State.get(node, aspect, key)
	end
	local takesInstance = aspect == "property" and (like == nil or type(like) == "table")
	if op.ref and (takesInstance or type(op.value) ~= "string") then
		return if aspect == "property" then resolve(op.ref) else Batch.fail("an attribute cannot hold an instance")
	end
	local decoded, value = pcall(Decode.value, op.value, like)
	if not decoded then
		Batch.fail(`{key}: {value}`, "bad_value")
	elseif aspect == "property" and type(like) == "boolean" and type(value) ~= "boolean" then
		-- Roblox would take the string "false" as true.
		Batch.fail(`{key} takes true or false`, "bad_value")
	end
	return value
end

return Assign
