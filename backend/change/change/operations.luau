--!strict
-- Runs the operations of change.go, in whichever mode the batch is in.

local Archive = require("@change/archive")
local Assign = require("@change/assign")
local Batch = require("@change/batch")
local Create = require("@change/create")
local Decode = require("@values/decode")
local Shape = require("@change/shape")
local Source = require("@change/source")
local State = require("@change/state")
local Tree = require("@paths/tree")
local find = require("@paths/find")
local pace = require("@core/pace")

type Node = Tree.Node
type Op = Batch.Op
export type Failure = { index: number, message: string?, code: string?, miss: any, route: string? }

local function resolve(ref: Batch.Ref): Node
	if ref.path then
		local node, miss = find(ref.path)
		return node or error({ miss = miss, asked = ref.path }, 0)
	end
	local node = if ref.handle then Batch.handles[ref.handle] else Tree.at(ref.route or "")
	return if Tree.within(node, Tree.root) then node else error({ code = "gone", route = ref.route }, 0)
end

local function destination(op: Op, node: Node?): (Node, string)
	local parent = if op.parent then resolve(op.parent) else (node :: Node).parent
	local name = op.name or (node :: Node).name
	local taken = parent and op.unique and Tree.family(parent)[name]
	if not parent or parent == Tree.root then
		Batch.fail("only services belong directly under game")
	elseif taken and taken[1] and Batch.restoring then
		for _, twin in taken do
			if State.isScript(twin) then
				Batch.conflict(Tree.path(twin))
			end
		end
	elseif taken and taken[1] then
		Batch.fail(`{Tree.path(taken[1])} exists already`, "name_taken")
	end
	return parent :: Node, name
end

local function subject(op: Op): Node
	local node = resolve(op.at)
	if op.expect and op.expect ~= node.real.ClassName then
		Batch.conflict(Tree.path(node))
	end
	return node
end

local run: { [string]: (Op) -> Node? } = {}

function run.bind(op: Op): Node
	return resolve(op.at)
end

function run.make(op: Op): Node
	local parent, name = destination(op)
	return Create.make(parent, op.className, name, op.ordinal)
end

-- Finds a script's ancestor, or makes something to hold the script in its place.
function run.ensure(op: Op): Node
	local twins = not op.fresh and Tree.family(resolve(op.parent))[op.name]
	if twins and twins[op.ordinal] then
		return twins[op.ordinal]
	end
	local made, sample = pcall(Instance.new, op.className)
	local parent, className = destination(op), if made and not sample:IsA("BasePart") then op.className else "Folder"
	local node = Create.make(parent, className, op.name, op.ordinal)
	if op.className ~= "Folder" then
		Batch.report(Batch.losses, `The {op.className} {Tree.path(node)} is gone. A new {className} holds its scripts.`)
	end
	return node
end

function run.copy(op: Op): Node
	local node = subject(op)
	return Create.copy(node, destination(op, node))
end

function run.unpack(op: Op): Node
	local parent, name = destination(op)
	return Archive.unpack(op.blob, parent, name, op.ordinal)
end

function run.move(op: Op): Node
	local node = subject(op)
	Shape.requireMovable(node)
	local parent, name = destination(op, node)
	if Tree.within(parent, node) then
		Batch.fail(`{Tree.path(node)} cannot be put inside itself`)
	elseif parent ~= node.parent and Shape.cannotBeParented(node) then
		local blob = Batch.mode == "plan" and Batch.restoring and Archive.removeWhole(node)
		if not blob then
			Batch.fail(
				`this Studio's sandbox forbids moving {Tree.path(node)}, because it is or holds a script`,
				"sandbox"
			)
		end
		return Archive.unpack(blob, parent, name, op.ordinal)
	elseif parent ~= node.parent or name ~= node.name or op.ordinal then
		Shape.move(node, parent, name, op.ordinal)
	end
	return node
end

-- The scripts that came with this one have been removed already, so any that is left is someone else's.
local function guardContents(top: Node)
	for _, child in Tree.children(top) do
		Batch.report(Batch.notes, `{Tree.path(child)} goes with the script that holds it.`)
		Tree.each(child, function(node: Node)
			if State.isScript(node) then
				Batch.conflict(Tree.path(node))
			end
		end)
	end
end

function run.remove(op: Op): nil
	local node = resolve(op.at)
	if op.guard then
		guardContents(node)
	end
	Archive.remove(node, op.expect)
	return nil
end

function run.set(op: Op): Node
	local node = if op.at then resolve(op.at) else Batch.lastSet
	Batch.lastSet = node
	local expect = if op.had then State.fingerprint(Decode.value(op.had.value)) else op.expect
	Assign.set(node, op.aspect, op.key or "", Assign.decode(node, op, resolve), expect)
	if op.patch and Batch.mode == "plan" then
		Source.checkSyntax(node, op.patch)
	end
	return node
end

function run.clearTags(op: Op): Node
	local node = resolve(op.at)
	for _, tag in State.keys(node, "tag") do
		if not table.find(op.keep or {}, tag) then
			Assign.set(node, "tag", tag, false)
		end
	end
	return node
end

-- Stops at the first failure, except that the plan of a restore goes on to do all that it can.
return function(ops: { Op }): { Failure }
	local failures = {}
	for index, op in ops do
		Batch.op, Batch.index = op, index
		op.kind, op.aspect = op.kind or "set", op.aspect or "property"
		local ok, result: any = pcall(run[op.kind], op)
		if ok and op.as then
			Batch.handles[op.as] = result
		elseif not ok then
			local failure = if type(result) == "table" then result else { message = tostring(result) }
			failure.index = index - 1
			table.insert(failures, failure)
			if Batch.mode ~= "plan" or not Batch.restoring then
				break
			end
		end
		pace()
	end
	return failures
end
