-- What the running code may do to instances.
local Classes = require("instance/classes")
local Context = require("core/context")
local Node = require("instance/node")
local Switches = require("core/switches")

local Permissions = {}

function Permissions.checkPlugin(action: string, name: string)
	if Context.current.identity == "script" or Context.withholds("plugin-api") then
		Context.deny(action, name, "Plugin")
	end
end

-- The guard of an instance that is only for Roblox's own scripts.
function Permissions.robloxOnly(node: Node.Node)
	Context.deny("access", node.name, "RobloxScript")
end

function Permissions.guardPluginGui(node: Node.Node)
	if Context.isAgent() and Switches.is("plugin-gui", "locked") then
		Context.deny("access", node.name, "Plugin")
	end
end

function Permissions.guardScriptEditor(node: Node.Node)
	if Context.withholds("editor-api") then
		Context.deny("access", node.name, "Plugin")
	end
end

function Permissions.checkWrite(node: Node.Node)
	if node.guard then
		node.guard(node)
	end
	local isRestricted = node.world and Context.isAgent() and not Switches.is("plugin-gui", "writable")
	if isRestricted and Node.service(node).class.name == "PluginGuiService" then
		Context.deny("modify", node.name, "Plugin")
	end
end

-- The sandbox refuses to give a parent to a script, or to anything that holds one. Removing is allowed.
function Permissions.checkParenting(node: Node.Node, parent: Node.Node)
	Permissions.checkWrite(parent)
	if not Context.withholds("script-parenting") then
		return
	end
	for _, moved in Node.subtree(node) do
		if moved.class.isA.LuaSourceContainer then
			Context.denySandboxed("reparent", moved.name)
		end
	end
end

for _, className in { "Script", "ModuleScript" } do
	Classes.member(className, "Source").check = function(action: string)
		if Context.current.identity == "script" or Context.withholds("source-access") then
			Context.deny(action, "Source", "PluginOrOpenCloud")
		end
	end
end

return Permissions
