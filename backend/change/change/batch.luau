--!strict
-- One run through a list of operations. The same code makes three:
--   plan    tries them on our own tree, and writes down exact steps with their inverses
--   verify  tries those steps again, to find what has changed since
--   live    makes them in the place

local Codec = require("@core/codec")
local Tree = require("@paths/tree")

export type Ref = { route: string?, path: any, handle: number? }
export type Op = { kind: string, at: Ref, parent: Ref, [string]: any }
export type Mode = "plan" | "verify" | "live"

local Batch = {} :: any

function Batch.begin(mode: Mode, args: any)
	Tree.reset()
	Batch.mode, Batch.restoring, Batch.blobs = mode, args.restoring, args.blobs or {}
	Batch.handles, Batch.steps, Batch.texts, Batch.reverts = {}, {}, {}, {}
	Batch.noted, Batch.scanned = {}, false
	Batch.conflicts, Batch.losses, Batch.notes, Batch.syntax = {}, {}, {}, {}
end

function Batch.fail(message: string, code: string?): never
	error({ message = message, code = code }, 0)
end

local sandboxed: boolean? = nil

-- Whether Roblox forbids giving a script a parent. The probe is never in the place.
function Batch.sandboxed(): boolean
	if sandboxed == nil then
		sandboxed = not pcall(function()
			Instance.new("ModuleScript").Parent = Instance.new("Folder")
		end)
	end
	return sandboxed :: boolean
end

function Batch.ref(node: Tree.Node): Ref
	return { route = Tree.route(node) }
end

function Batch.emit(step: any, undo: { any })
	step.undo, step.number = undo, Batch.op.number
	table.insert(Batch.steps, step)
end

-- Hands the hub a text that a step or an inverse names by its hash.
function Batch.keep(text: string): string
	local hash = Codec.hash(text)
	table.insert(Batch.texts, text)
	Batch.blobs[hash] = text
	return hash
end

function Batch.report(list: { string }, sentence: string)
	if not table.find(list, sentence) then
		table.insert(list, sentence)
	end
end

-- Something is not as the operation expects. A restore lists it, and the hub decides.
function Batch.conflict(what: string)
	if Batch.mode ~= "plan" or not Batch.restoring then
		Batch.fail(`{what} has changed meanwhile`, "target_changed")
	end
	Batch.report(Batch.conflicts, `{what} has changed since.`)
end

-- How to take back what a live step is about to do.
function Batch.onFailure(revert: () -> ())
	table.insert(Batch.reverts, { step = Batch.index, revert = revert })
end

return Batch
