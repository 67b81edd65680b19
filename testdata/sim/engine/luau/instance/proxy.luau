-- How Luau code reads and writes an Instance.
local Box = require("core/box")
local Classes = require("instance/classes")
local Context = require("core/context")
local Node = require("instance/node")
local Permissions = require("instance/permissions")
local Values = require("instance/values")

local Proxy = {}

local nodes = Box.of
local boundMethods: { [Classes.Member]: (...any) -> ...any } = {}

local function bind(member: Classes.Member): (...any) -> ...any
	local call = member.call
	boundMethods[member] = function(instance: any, ...: any): ...any
		local node = nodes[instance]
		if not (node and node.class and node.class.isA[member.owner]) then
			Box.fail(`Expected ':' not '.' calling member function {member.name}`)
		elseif node.guard then
			node.guard(node)
		end
		if member.read == "plugin" then
			Permissions.checkPlugin("call", member.name)
		end
		if not call then
			Box.fail(`studiosim does not model {member.owner}:{member.name}()`)
		end
		return call(node, ...)
	end
	return boundMethods[member]
end

local function noSuchMember(node: Node.Node, key: any): never
	return Box.fail(`{key} is not a valid member of {node.class.name} "{Node.fullName(node)}"`)
end

function Proxy.read(node: Node.Node, member: Classes.Member): any
	if member.get then
		return member.get(node)
	end
	return if member.kind == "event" then Node.signal(node, member.name).proxy else Node.get(node, member.name)
end

function Node.metamethods.__index(instance: any, key: any): any
	local node = nodes[instance]
	if node.guard then
		node.guard(node)
	end
	local member = node.class.members[key]
	if not member then
		if key == "UniqueId" then
			Context.deny("read", key, "RobloxScript")
		end
		return (Node.child(node, key) or noSuchMember(node, key)).proxy
	elseif member.kind == "method" then
		return boundMethods[member] or bind(member)
	elseif member.check then
		member.check("read")
	elseif member.read == "plugin" then
		Permissions.checkPlugin("read", key)
	elseif member.kind == "callback" then
		Box.fail(`{key} is a callback member of {node.class.name}; you can only set the callback value`)
	end
	return Proxy.read(node, member)
end

function Node.metamethods.__newindex(instance: any, key: any, value: any)
	local node = nodes[instance]
	Permissions.checkWrite(node)
	local member = node.class.members[key]
	if not member or member.kind == "method" or member.kind == "event" then
		noSuchMember(node, key)
	elseif member.write == "none" then
		Box.fail(`Unable to assign property {key}. Property is read only`)
	elseif member.check then
		member.check("write")
	elseif member.write == "plugin" then
		Permissions.checkPlugin("write", key)
	end
	local stored = Values.coerce(member, value)
	if member.set then
		member.set(node, stored)
	else
		Node.set(node, key, stored)
	end
end

function Node.metamethods.__tostring(instance: any): string
	return nodes[instance].name
end

-- Instance.new
function Proxy.create(className: string, parent: any?): any
	if not Classes.list("CreatableInstances")[className] then
		Box.fail(`Unable to create an Instance of type "{className}"`)
	end
	local instance = Node.new(className).proxy
	if parent then
		instance.Parent = parent
	end
	return instance
end

return Proxy
