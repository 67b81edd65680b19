--!strict
-- Removes subtrees, after packing them for the hub to store, and brings them back.

local Assign = require("@change/assign")
local Batch = require("@change/batch")
local Codec = require("@core/codec")
local Create = require("@change/create")
local Properties = require("@values/properties")
local References = require("@change/references")
local Scripts = require("@mirror/scripts")
local Shape = require("@change/shape")
local Siblings = require("@core/siblings")
local State = require("@change/state")
local Tree = require("@paths/tree")

type Node = Tree.Node

local Archive = {}

local function pack(real: Instance): string
	local packed = game:GetService("SerializationService"):SerializeInstancesAsync({ real })
	return Batch.keep(Codec.base64(buffer.tostring(packed)))
end

-- Packs the node as Studio has it, less the children that have left it in this batch.
local function packRemaining(node: Node): string
	if not node.touched then
		return pack(node.real)
	end
	local clone = Tree.wrap(node.real:Clone(), node.name)
	for child, counterpart in Create.counterparts(node, clone) do
		if child.parent ~= node then
			counterpart.real:Destroy()
		end
	end
	return pack(clone.real)
end

-- The steps that put back what a pack does not hold: the batch's own changes, and text open in the editor.
local function unpacked(top: Node): { any }
	local steps = {}
	for aspect, held in top.values or {} do
		for key in held do
			table.insert(steps, State.step(top, aspect, key, State.get(top, aspect, key)))
		end
	end
	Tree.each(top, function(node: Node)
		local isHeld = node.values and node.values.source
		if not node.real.Archivable then
			Batch.report(Batch.losses, `{Tree.path(node)} is not Archivable, so it cannot be brought back.`)
		elseif State.isScript(node) and not isHeld and Scripts.source(node.real) ~= node.real.Source then
			table.insert(steps, State.step(node, "source", "", State.get(node, "source", "")))
		end
	end)
	return steps
end

-- Plans a removal, and returns the hash of the pack.
local function planRemoval(node: Node): string?
	for _, child in if node.touched then Tree.children(node) else {} do
		if child.touched or child.moved then
			planRemoval(child)
		end
	end
	References.clearAround(node)
	local undo, restore = unpacked(node), Shape.seat(node, "unpack")
	local packed, blob = pcall(packRemaining, node)
	if packed and node.real.Archivable then
		restore.blob = blob
		table.insert(undo, 1, restore)
	elseif Batch.restoring or not node.real.Archivable then
		undo = {}
		Batch.report(Batch.losses, `{Tree.path(node)} could not be stored, so its removal cannot be undone.`)
	else
		Batch.fail(
			`Studio would not store {Tree.path(node)} ({blob}), so its deletion could not be undone`,
			"no_inverse"
		)
	end
	Batch.emit({ kind = "remove", at = Batch.ref(node), expect = State.digest(node) }, undo)
	Shape.detach(node)
	return restore.blob
end

function Archive.remove(node: Node, expect: string?)
	Shape.requireMovable(node)
	if Batch.mode ~= "live" and expect and expect ~= State.digest(node) then
		Batch.conflict(Tree.path(node))
	end
	if Batch.mode == "plan" then
		planRemoval(node)
		return
	elseif Batch.mode == "live" then
		-- Not Destroy, after which neither Ctrl+Z nor we could put it back.
		node.real.Parent = nil
		Shape.returnOnFailure(node)
	end
	Shape.detach(node)
end

-- Removes a subtree that is to be brought back elsewhere, unless one pack cannot hold it.
function Archive.removeWhole(node: Node): string?
	return if node.touched then nil else planRemoval(node)
end

local graft: (any, Node, string, number?) -> Node

local function rebuildScript(real: any, parent: Node, name: string, ordinal: number?): Node
	local node = Create.make(parent, real.ClassName, name, ordinal)
	Assign.set(node, "source", "", Batch.keep(real.Source))
	for _, key in if real:IsA("BaseScript") then { "Enabled", "RunContext" } else {} do
		Assign.set(node, "property", key, real[key])
	end
	for key, value in real:GetAttributes() do
		Assign.set(node, "attribute", key, value)
	end
	for _, tag in real:GetTags() do
		Assign.set(node, "tag", tag, true)
	end
	for _, child in real:GetChildren() do
		child.Parent = nil
		graft(child, node, child.Name)
	end
	return node
end

local function takeOutScripts(real: Instance, taken: { any }): { any }
	local siblings = Siblings.read(real)
	for _, child in siblings.all do
		if child:IsA("LuaSourceContainer") then
			table.insert(taken, { real = child, parent = real, ordinal = siblings.ordinals[child] })
			child.Parent = nil
		else
			takeOutScripts(child, taken)
		end
	end
	return taken
end

-- A piece's pack will lose these, so the steps that reconnect them must not find them in order.
local function clearOutwardReferences(piece: Instance)
	local holders: { any } = piece:GetDescendants()
	table.insert(holders, piece)
	for _, holder in holders do
		for _, key in Properties.references(holder) do
			if holder[key] and holder[key] ~= piece and not holder[key]:IsDescendantOf(piece) then
				holder[key] = nil
			end
		end
	end
end

-- Brings back, piece by piece, a subtree that the sandbox would not take whole.
function graft(real: any, parent: Node, name: string, ordinal: number?): Node
	if real:IsA("LuaSourceContainer") then
		return rebuildScript(real, parent, name, ordinal)
	end
	local scripts = takeOutScripts(real, {})
	clearOutwardReferences(real)
	local node = Shape.add(Tree.wrap(real, name), parent, name, ordinal, { kind = "unpack", blob = pack(real) })
	for _, taken in scripts do
		graft(taken.real, Tree.nodeOf(taken.parent) :: Node, taken.real.Name, taken.ordinal)
	end
	return node
end

function Archive.unpack(blob: string, parent: Node, name: string, ordinal: number?): Node
	local packed = buffer.fromstring(Codec.unbase64(Batch.blobs[blob]))
	local node = Tree.wrap(game:GetService("SerializationService"):DeserializeInstancesAsync(packed)[1], name)
	if Batch.mode == "plan" and Shape.cannotBeParented(node) then
		return graft(node.real, parent, name, ordinal)
	end
	return Shape.add(node, parent, name, ordinal, { kind = "unpack", blob = blob })
end

return Archive
