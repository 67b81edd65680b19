--!strict
-- A stored subtree loses the references that cross its edge, so a removal clears them in steps of their own,
-- whose inverses connect them again.

local Batch = require("@change/batch")
local Properties = require("@values/properties")
local Scripts = require("@mirror/scripts")
local State = require("@change/state")
local Tree = require("@paths/tree")
local pace = require("@core/pace")

type Node = Tree.Node

local References = {}

function References.note(holder: Instance, key: string, target: Instance)
	Batch.noted[target] = Batch.noted[target] or {}
	table.insert(Batch.noted[target], { holder = holder, key = key })
end

local function noteOne(holder: any)
	for _, key in Properties.references(holder) do
		if holder[key] then
			References.note(holder, key, holder[key])
		end
	end
end

function References.noteUnder(top: Instance)
	noteOne(top)
	for i, holder in top:GetDescendants() do
		-- One instance that Roblox locks must not hide the references of those after it.
		pcall(noteOne, holder)
		if i % 256 == 0 then
			pace()
		end
	end
end

-- Where scripts cannot be parented, a subtree comes back in pieces that end at each script.
local function pieceOf(node: Node?, top: Node): Node?
	if not Tree.within(node, top) then
		return nil
	end
	while node and node ~= top and not State.isScript(node) and not State.isScript(node.parent :: Node) do
		node = node.parent
	end
	return node
end

local function clear(holder: Node?, key: string, top: Node)
	local target = holder and Tree.within(holder, Tree.root) and State.get(holder, "property", key)
	if holder and type(target) == "table" and pieceOf(holder, top) ~= pieceOf(target, top) then
		local step, undo = State.step(holder, "property", key, nil), State.step(holder, "property", key, target)
		undo.expect, undo.optional = State.fingerprint(nil), true
		State.hold(holder, "property", key, nil)
		Batch.emit(step, { undo })
	end
end

function References.clearAround(top: Node)
	for _, service in if Batch.scanned then {} else Tree.children(Tree.root) do
		if not Scripts.NOT_SAVED[service.name] then
			pcall(References.noteUnder, service.real)
		end
	end
	Batch.scanned = true
	Tree.each(top, function(node: Node)
		for _, key in Properties.references(node.real) do
			clear(node, key, top)
		end
		for _, incoming in Batch.noted[node.real] or {} do
			clear(Tree.nodeOf(incoming.holder), incoming.key, top)
		end
	end)
end

return References
