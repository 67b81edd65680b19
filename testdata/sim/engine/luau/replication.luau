-- Keeps a playtest's Client in step with its Server, at once. Each side's `twins` maps its nodes to the other's.
local Box = require("core/box")
local Context = require("core/context")
local Copy = require("instance/copy")
local Node = require("instance/node")
local World = require("world")

local Replication = {}

Replication.SERVER_ONLY = { ServerScriptService = true, ServerStorage = true }

-- A value as the other side gets it. An instance that is not there becomes nil.
local function translate(world: World.World, value: any): any
	if Box.typeof(value) == "Instance" then
		local twin = world.twins[Box.of[value]]
		return twin and twin.proxy
	elseif type(value) ~= "table" then
		return if type(value) == "function" then nil else value
	end
	local copy = {}
	for key, item in value do
		copy[key] = translate(world, item)
	end
	return copy
end

local function pair(server: World.World, client: World.World, copies: Copy.Copies)
	for node, copy in copies do
		server.twins[node], client.twins[copy] = copy, node
	end
end

local function replicate(server: World.World, client: World.World, change: Node.Change)
	local twin = server.twins[change.node]
	if change.aspect ~= "parent" then
		if twin then
			Node.change(twin, change.aspect, change.key, translate(server, change.new))
		end
		return
	end
	local parent = change.new and server.twins[change.new]
	if parent and not twin then
		local copies = {}
		twin = Copy.tree(change.node, copies)
		pair(server, client, copies)
		Copy.relink(Node.subtree(twin), server.twins)
	end
	if twin then
		Node.setParent(twin, parent)
	end
end

-- copies maps the Server's nodes to those that the Client starts with.
function Replication.start(server: World.World, client: World.World, copies: Copy.Copies)
	server.twins, client.twins = {}, {}
	pair(server, client, copies)
	table.insert(server.observers, function(change: Node.Change)
		local author = Context.current
		Context.current = Context.engine
		replicate(server, client, change)
		Context.current = author
	end)
end

-- Fires an event of a node's twin.
function Replication.fire(node: Node.Node, event: string, ...: any)
	local twin = node.world.twins and node.world.twins[node]
	if twin then
		Node.fire(twin, event, table.unpack(translate(node.world, { ... }), 1, select("#", ...)))
	end
end

return Replication
