-- ScriptEditorService. A script's draft is text in the editor that has not reached its Source.
local Box = require("core/box")
local Classes = require("instance/classes")
local Node = require("instance/node")
local Scheduler = require("core/scheduler")

type Node = Node.Node

local Editor = {}

local BAD_ALLOCATION_BYTES = 8e6

function Editor.script(instance: any): Node
	local node = Node.from(instance)
	if not node.class.members.Source then
		Box.fail(`Unable to cast {node.class.name} to LuaSourceContainer`)
	elseif node.guard then
		node.guard(node)
	end
	return node
end

local function source(script: Node): string
	if script.isUnreadable then
		Box.fail(`The source of '{script.name}' cannot be read`)
	end
	return Node.get(script, "Source")
end

function Editor.read(script: Node): string
	return if script.draft and not script.isUnreadable then script.draft else source(script)
end

function Editor.write(script: Node, text: string)
	if #text >= BAD_ALLOCATION_BYTES then
		Box.fail("bad allocation")
	end
	script.draft = nil
	Node.set(script, "Source", text)
end

for _, className in { "Script", "ModuleScript" } do
	Classes.accessor(className, "Source", source)
end

local ScriptEditorService = Classes.methods("ScriptEditorService")

function ScriptEditorService.GetEditorSource(_: Node, script: any): string
	return Editor.read(Editor.script(script))
end

function ScriptEditorService.UpdateSourceAsync(_: Node, instance: any, update: (string) -> string?)
	local script = Editor.script(instance)
	Box.expect(update, "function")
	Scheduler.yield()
	local thread = coroutine.create(update)
	local ok, text = coroutine.resume(thread, Editor.read(script))
	if not ok then
		error(text, 0)
	elseif coroutine.status(thread) ~= "dead" then
		coroutine.close(thread)
		Box.fail("The callback of UpdateSourceAsync must not yield")
	elseif text ~= nil then
		Editor.write(script, Box.text(text))
	end
end

return Editor
