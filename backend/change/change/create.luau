--!strict
-- Makes instances: new ones, and copies.

local Batch = require("@change/batch")
local Properties = require("@values/properties")
local References = require("@change/references")
local Shape = require("@change/shape")
local State = require("@change/state")
local Tree = require("@paths/tree")

type Node = Tree.Node

local Create = {}

-- Studio's multi_edit splits a path at dots and takes the first of twins.
local function isReachable(name: string, ordinal: number): boolean
	return ordinal == 1 and name ~= "" and utf8.len(name) ~= nil and not string.find(name, "[%.%c]")
end

local function standInName(): string
	return `Sidecar_{#Batch.steps}_{math.random(1e6)}`
end

-- Plans a script that multi_edit will make. Whatever that tool could not name has another name meanwhile.
local function makeWithTool(node: Node, parent: Node, name: string, ordinal: number?)
	local renamed, path, above = {}, "", parent
	while above.parent ~= Tree.root do
		if not isReachable(above.name, Tree.ordinal(above)) then
			local rank = table.find(Tree.twins(above), above)
			table.insert(renamed, { node = above, name = above.name, rank = rank, number = above.number })
			Shape.move(above, above.parent :: Node, standInName())
		end
		path, above = `.{above.name}{path}`, above.parent :: Node
	end
	local firstName = if isReachable(name, #(Tree.family(parent)[name] or {}) + 1) then name else standInName()
	local step =
		{ kind = "make", className = node.real.ClassName, toolPath = `game.{above.real.Name}{path}.{firstName}` }
	Shape.add(node, parent, firstName, nil, step)
	if firstName ~= name then
		Shape.move(node, parent, name, ordinal)
	end
	for _, was in renamed do
		Shape.move(was.node, was.node.parent, was.name, was.rank)
		was.node.number = was.number
	end
	Batch.report(
		Batch.notes,
		"This Studio's sandbox forbids parenting scripts, so Studio's multi_edit makes them, each as a Ctrl+Z step of its own."
	)
end

function Create.make(parent: Node, className: string, name: string, ordinal: number?): Node
	local made, real = pcall(Instance.new, className)
	if not made then
		Batch.fail(`{className} is not a class that can be created`, "bad_class")
	end
	local node = Tree.wrap(real, name)
	node.fresh = true
	if not State.isScript(node) or not Batch.sandboxed() then
		Shape.add(node, parent, name, ordinal, { kind = "make", className = className })
	elseif Batch.mode == "plan" then
		makeWithTool(node, parent, name, ordinal)
	else
		Batch.conflict("Studio's sandbox")
	end
	return node
end

-- Pairs the children of a node with those of its real clone, which leaves out what is not Archivable.
function Create.counterparts(node: Node, clone: Node): { [Node]: Node }
	Tree.family(node)
	Tree.family(clone)
	local paired, count = {}, 0
	for _, child in node.born do
		if child.real.Archivable then
			count += 1
			paired[child] = clone.born[count]
		end
	end
	return paired
end

-- Makes a clone's node show what the batch has done to the original so far.
local function duplicate(node: Node, given: Node?, copies: { [Node]: Node }): Node
	local real = not given and (node.real:Clone() or Batch.fail(`{Tree.path(node)} is not Archivable`))
	local copy = given or Tree.wrap(real, node.name)
	copies[node], copy.touched, copy.moved, copy.name = copy, node.touched, node.moved or not given, node.name
	for aspect, held in node.values or {} do
		copy.values = copy.values or {}
		copy.values[aspect] = table.clone(held)
	end
	local counterparts = Create.counterparts(node, copy)
	copy.family, copy.numbered = {}, {}
	for _, child in copy.born do
		child.parent = nil
	end
	for _, child in Tree.children(node) do
		if State.get(child, "property", "Archivable") then
			local childCopy = duplicate(child, counterparts[child], copies)
			childCopy.position = Tree.nextPosition()
			Tree.attach(childCopy, copy)
		end
	end
	return copy
end

local function relink(copies: { [Node]: Node })
	for node, copy in copies do
		for _, key in Properties.references(node.real) do
			local target = State.get(node, "property", key)
			target = copies[target] or target
			if target and target ~= State.get(copy, "property", key) then
				State.hold(copy, "property", key, target)
				State.touch(copy)
			end
			if target then
				References.note(copy.real, key, target.real)
			end
		end
	end
end

function Create.copy(node: Node, parent: Node, name: string): Node
	Shape.requireMovable(node)
	if Shape.cannotBeParented(node) then
		Batch.fail(
			`this Studio's sandbox forbids cloning {Tree.path(node)}, because it is or holds a script`,
			"sandbox"
		)
	elseif not State.get(node, "property", "Archivable") then
		Batch.fail(`{Tree.path(node)} is not Archivable`)
	end
	local step, copies = { kind = "copy", at = Batch.ref(node), expect = node.real.ClassName }, {}
	local copy = if Batch.mode == "live" then Tree.wrap(node.real:Clone(), name) else duplicate(node, nil, copies)
	Shape.add(copy, parent, name, nil, step)
	relink(copies)
	return copy
end

return Create
