--!strict
-- Writes a script's text through the editor, which takes any size and keeps an open tab in step.

local Batch = require("@change/batch")
local Scripts = require("@mirror/scripts")
local Tree = require("@paths/tree")

-- The new text: pieces of the old one as {first, last} byte, and text of its own.
export type Patch = { string | { number } }

local Source = {}

local function patched(old: string, patch: Patch): string
	local pieces = {}
	for i, piece in patch do
		pieces[i] = if type(piece) == "string" then piece else string.sub(old, piece[1], piece[2])
	end
	return table.concat(pieces)
end

local function editorOffered(script: Instance): boolean
	return (pcall(function()
		game:GetService("ScriptEditorService"):GetEditorSource(script)
	end))
end

-- Replaces old only, so what someone types during the wait is never lost.
local function replace(script: any, old: string, new: string): boolean
	if not editorOffered(script) then
		script.Source = new
		return true
	end
	local replaced = false
	game:GetService("ScriptEditorService"):UpdateSourceAsync(script, function(current: string): string?
		replaced = current == old
		return if replaced then new else nil
	end)
	return replaced
end

function Source.write(node: Tree.Node, patch: Patch, hash: string)
	local old = Scripts.source(node.real) :: string
	local new = patched(old, patch)
	if Scripts.hash(new) ~= hash or not replace(node.real, old, new) then
		Batch.conflict(Tree.path(node))
	end
	local written = Scripts.source(node.real) :: string
	Batch.onFailure(function()
		assert(replace(node.real, written, old), "the script has changed")
	end)
	if written ~= new then
		Batch.fail(`{Tree.path(node)} read back differently from what was written`)
	end
end

-- Compiles the new text, and runs none of it.
function Source.checkSyntax(node: Tree.Node, patch: Patch)
	local old = Scripts.source(node.real) or ""
	local offered, compiled, message = pcall(loadstring, patched(old, patch), "=line")
	if not offered then
		Batch.report(Batch.notes, "Syntax was not checked, because this Studio withholds loadstring.")
	elseif not compiled then
		table.insert(Batch.syntax, { path = Tree.path(node), message = message, wasBroken = not loadstring(old) })
	end
end

return Source
