--!strict
-- Gives an instance its parent, its name and its place among twins.

local Batch = require("@change/batch")
local References = require("@change/references")
local State = require("@change/state")
local Tree = require("@paths/tree")

type Node = Tree.Node

local FIXED = { Terrain = true, StarterPlayerScripts = true, StarterCharacterScripts = true }

local Shape = {}

function Shape.cannotBeParented(node: Node): boolean
	return Batch.sandboxed() and State.holdsScript(node)
end

function Shape.requireMovable(node: Node)
	if node == Tree.root or node.parent == Tree.root or FIXED[node.real.ClassName] then
		Batch.fail(`{Tree.path(node)} is a fixed part of every place`)
	end
end

-- A child can only be moved to the end, so the twins that must follow are moved there in turn.
local function arrange(twins: { Node })
	local first = 2
	while twins[first] and twins[first].position > twins[first - 1].position do
		first += 1
	end
	for i = first, #twins do
		if Shape.cannotBeParented(twins[i]) then
			local sentence = `The twins of {Tree.path(twins[i])} are in another order than they were.`
			return Batch.report(Batch.losses, sentence)
		end
	end
	for i = first, #twins do
		local twin = twins[i]
		twin.position, twin.moved = Tree.nextPosition(), true
		if Batch.mode == "live" then
			twin.real.Parent = nil
			twin.real.Parent = (twin.parent :: Node).real
		end
	end
	return nil
end

function Shape.detach(node: Node)
	State.touch(node.parent)
	Tree.detach(node)
end

function Shape.put(node: Node, parent: Node, name: string, ordinal: number?)
	local family, arrives = Tree.family(parent), node.parent ~= parent
	if Batch.mode == "live" then
		node.real.Name = name
		node.real.Parent = parent.real
	end
	if node.parent then
		Shape.detach(node)
	end
	node.name, node.moved, node.position = name, true, if arrives then Tree.nextPosition() else node.position
	local rank = 1
	for _, twin in family[name] or {} do
		rank += if twin.position < node.position then 1 else 0
	end
	Tree.attach(node, parent, ordinal or rank)
	State.touch(parent)
	if ordinal then
		arrange(Tree.twins(node))
	end
end

-- Where the node is now, as the fields of a step that would bring it back here.
function Shape.seat(node: Node, kind: string): any
	return { kind = kind, parent = Batch.ref(node.parent :: Node), name = node.name, ordinal = Tree.ordinal(node) }
end

function Shape.returnOnFailure(node: Node)
	local parent, name, ordinal = node.parent :: Node, node.name, Tree.ordinal(node)
	Batch.onFailure(function()
		Shape.put(node, parent, name, ordinal)
	end)
end

-- Brings a new subtree into the place. step says how it was made.
function Shape.add(node: Node, parent: Node, name: string, ordinal: number?, step: any): Node
	step.parent, step.name = Batch.ref(parent), name
	Shape.put(node, parent, name, ordinal)
	if Batch.mode == "live" then
		Batch.onFailure(function()
			node.real.Parent = nil
			Tree.detach(node)
		end)
	elseif Batch.mode == "plan" then
		References.noteUnder(node.real)
		step.ordinal = ordinal and Tree.ordinal(node)
		Batch.emit(step, { { kind = "remove", at = Batch.ref(node), expect = State.digest(node) } })
	end
	return node
end

function Shape.move(node: Node, parent: Node, name: string, ordinal: number?)
	local className = node.real.ClassName
	local step = { kind = "move", at = Batch.ref(node), parent = Batch.ref(parent), name = name, expect = className }
	local undo, from = Shape.seat(node, "move"), node.parent :: Node
	if Batch.mode == "live" then
		Shape.returnOnFailure(node)
	end
	Shape.put(node, parent, name, ordinal)
	step.ordinal = ordinal and Tree.ordinal(node)
	-- The move may have renumbered the old parent or its ancestors.
	undo.at, undo.parent, undo.expect = Batch.ref(node), Batch.ref(from), className
	Batch.emit(step, { undo })
end

return Shape
