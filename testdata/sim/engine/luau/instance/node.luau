-- The state behind an Instance, and the one way to change it. Nothing here checks permissions.
local Box = require("core/box")
local Classes = require("instance/classes")
local Context = require("core/context")
local Defaults = require("instance/defaults")
local Signal = require("core/signal")

export type Node = {
	proxy: any,
	class: Classes.Class,
	name: string,
	parent: Node?,
	children: { Node },
	properties: { [string]: any },
	attributes: { [string]: any }?,
	tags: { string }?,
	signals: { [string]: Signal.Signal }?,
	-- Set while the node is in a DataModel.
	world: any?,
	parentLocked: boolean?,
	-- Raises an error if the running code may not touch the node.
	guard: ((Node) -> ())?,
	[string]: any,
}

export type Aspect = "parent" | "name" | "property" | "attribute" | "tag"
export type Change = { node: Node, aspect: Aspect, key: string?, old: any, new: any }

local Node = {
	-- Filled in by instance/proxy.
	metamethods = {} :: { [string]: any },
	mutations = 0,
}

function Node.new(className: string, name: string?): Node
	local node = Box.new("Instance", Node.metamethods)
	node.class = assert(Classes.find(className), className)
	node.name = name or className
	node.children = {}
	node.properties = {}
	return node
end

function Node.from(instance: any): Node
	return Box.of[Box.expect(instance, "Instance")]
end

function Node.proxies(nodes: { Node }): { any }
	local proxies = table.create(#nodes)
	for index, node in nodes do
		proxies[index] = node.proxy
	end
	return proxies
end

function Node.signal(node: Node, name: string): Signal.Signal
	node.signals = node.signals or {}
	node.signals[name] = node.signals[name] or Signal.new(name)
	return node.signals[name]
end

function Node.fire(node: Node, name: string, ...: any)
	if node.signals and node.signals[name] then
		Signal.fire(node.signals[name], ...)
	end
end

function Node.child(node: Node, name: string): Node?
	for _, child in node.children do
		if child.name == name then
			return child
		end
	end
	return nil
end

function Node.descendants(node: Node, into: { Node }?): { Node }
	local found = into or {}
	for _, child in node.children do
		table.insert(found, child)
		if child.children[1] then
			Node.descendants(child, found)
		end
	end
	return found
end

function Node.subtree(node: Node): { Node }
	return Node.descendants(node, { node })
end

function Node.isInside(node: Node, ancestor: Node): boolean
	local parent = node.parent
	while parent and parent ~= ancestor do
		parent = parent.parent
	end
	return parent ~= nil
end

-- The service that a node in a DataModel is under, or is.
function Node.service(node: Node): Node
	while node.parent and node.parent.parent do
		node = node.parent
	end
	return node
end

function Node.fullName(node: Node): string
	local parent = node.parent
	return if parent and parent.class.name ~= "DataModel" then `{Node.fullName(parent)}.{node.name}` else node.name
end

function Node.get(node: Node, name: string): any
	local value = node.properties[name]
	return if value == nil then Defaults.of(node.class, node.class.members[name]) else value
end

function Node.announce(node: Node, property: string, value: any)
	if node.signals then
		local isValueObject = node.class.isA.ValueBase
		if property == "Value" or not isValueObject then
			Node.fire(node, "Changed", if isValueObject then value else property)
		end
		Node.fire(node, `property {property}`)
	end
end

local function fireOnAncestors(parent: Node?, event: string, subtree: { Node })
	while parent do
		if parent.signals and parent.signals[event] then
			for _, node in subtree do
				Node.fire(parent, event, node.proxy)
			end
		end
		parent = parent.parent
	end
end

-- Each of these makes one kind of change and returns the old value.
local apply = {}

function apply.parent(node: Node, _: nil, parent: Node?): Node?
	local old, subtree = node.parent, Node.subtree(node)
	if old then
		fireOnAncestors(old, "DescendantRemoving", subtree)
		local siblings = old.children
		table.remove(siblings, if siblings[#siblings] == node then #siblings else table.find(siblings, node))
		Node.fire(old, "ChildRemoved", node.proxy)
	end
	node.parent = parent
	for _, moved in subtree do
		moved.world = parent and parent.world
	end
	if parent then
		table.insert(parent.children, node)
		Node.fire(parent, "ChildAdded", node.proxy)
		fireOnAncestors(parent, "DescendantAdded", subtree)
	end
	for _, moved in subtree do
		Node.fire(moved, "AncestryChanged", node.proxy, parent and parent.proxy)
	end
	Node.announce(node, "Parent")
	return old
end

function apply.name(node: Node, _: nil, name: string): string
	local old = node.name
	node.name = name
	Node.announce(node, "Name")
	return old
end

function apply.property(node: Node, name: string, value: any): any
	local old = node.properties[name]
	node.properties[name] = value
	Node.announce(node, name, value)
	return old
end

function apply.attribute(node: Node, name: string, value: any): any
	node.attributes = node.attributes or {}
	local old = node.attributes[name]
	node.attributes[name] = value
	Node.fire(node, "AttributeChanged", name)
	Node.fire(node, `attribute {name}`)
	return old
end

function apply.tag(node: Node, tag: string, isPresent: boolean): boolean
	node.tags = node.tags or {}
	local index = table.find(node.tags, tag)
	if isPresent and not index then
		table.insert(node.tags, tag)
	elseif index and not isPresent then
		table.remove(node.tags, index)
	end
	return index ~= nil
end

-- Changes a node, and tells the DataModel that it is in, enters or leaves.
function Node.change(node: Node, aspect: Aspect, key: string?, value: any)
	local worldBefore = node.world
	local old = apply[aspect](node, key, value)
	local world = node.world or worldBefore
	if not world then
		return
	end
	local identity = Context.current.identity
	if identity == "agent" or identity == "tool" then
		Node.mutations += 1
	end
	for _, observer in world.observers do
		observer({ node = node, aspect = aspect, key = key, old = old, new = value })
	end
end

function Node.set(node: Node, name: string, value: any)
	if Node.get(node, name) ~= value then
		Node.change(node, "property", name, value)
	end
end

function Node.setParent(node: Node, parent: Node?)
	if node.parent ~= parent then
		Node.change(node, "parent", nil, parent)
	end
end

function Node.add(parent: Node, className: string, name: string?): Node
	local node = Node.new(className, name)
	Node.setParent(node, parent)
	return node
end

return Node
