--!strict
-- The place as a tree of our own, read as far as it is needed. Changing it leaves the place alone,
-- which is how a batch is tried before it is made.

local Path = require("@core/path")
local Route = require("@mirror/route")
local Siblings = require("@core/siblings")
local pace = require("@core/pace")

export type Node = {
	real: any,
	name: string,
	parent: Node?,
	-- Orders siblings as GetChildren does.
	position: number,
	-- The [n] of a path. It lasts through a batch, so deleting Coin[1] does not renumber Coin[2].
	number: number,
	family: { [string]: { Node } }?,
	numbered: { [string]: number },
	-- The children that real has.
	born: { Node },
	[string]: any,
}

local Tree = {}

local nodes: { [Instance]: Node } = {}
local lastPosition = 0

function Tree.nextPosition(): number
	lastPosition += 1
	return lastPosition
end

function Tree.wrap(real: Instance, name: string): Node
	nodes[real] = { real = real, name = name, position = Tree.nextPosition(), number = 1 } :: any
	return nodes[real]
end

function Tree.reset()
	table.clear(nodes)
	Tree.root = Tree.wrap(game, "game")
end

function Tree.family(node: Node): { [string]: { Node } }
	if not node.family then
		local siblings = Siblings.read(node.real, pace)
		node.family, node.numbered, node.born = {}, {}, {}
		for i, real in siblings.all do
			node.born[i] = Tree.wrap(real, siblings.names[real])
			Tree.attach(node.born[i], node)
		end
	end
	return node.family :: any
end

-- The node goes among its twins at rank, or else last.
function Tree.attach(node: Node, parent: Node, rank: number?)
	local family = Tree.family(parent)
	local twins = family[node.name] or {}
	table.insert(twins, math.min(rank or #twins + 1, #twins + 1), node)
	family[node.name], parent.numbered[node.name] = twins, (parent.numbered[node.name] or 0) + 1
	node.parent, node.number = parent, parent.numbered[node.name]
end

function Tree.twins(node: Node): { Node }
	return if node.parent then Tree.family(node.parent)[node.name] else { node }
end

function Tree.detach(node: Node)
	local twins = Tree.twins(node)
	table.remove(twins, table.find(twins, node))
	node.parent = nil
end

function Tree.children(node: Node): { Node }
	local children = {}
	for _, twins in Tree.family(node) do
		table.move(twins, 1, #twins, #children + 1, children)
	end
	table.sort(children, function(a: Node, b: Node): boolean
		return a.position < b.position
	end)
	return children
end

function Tree.each(node: Node, visit: (Node) -> ())
	pace()
	visit(node)
	for _, child in Tree.children(node) do
		Tree.each(child, visit)
	end
end

function Tree.within(node: Node?, ancestor: Node): boolean
	while node and node ~= ancestor do
		node = node.parent
	end
	return node ~= nil
end

function Tree.nodeOf(real: Instance): Node?
	local parent = not nodes[real] and real.Parent and Tree.nodeOf(real.Parent)
	if parent then
		Tree.family(parent)
	end
	return nodes[real]
end

-- Where the node stands among its twins in Studio.
function Tree.ordinal(node: Node): number
	local ordinal = 1
	for _, twin in Tree.twins(node) do
		ordinal += if twin.position < node.position then 1 else 0
	end
	return ordinal
end

function Tree.route(node: Node): string
	if not node.parent then
		return ""
	end
	local segment = Route.join(node.name, Tree.ordinal(node))
	return if node.parent == Tree.root then segment else `{Tree.route(node.parent)}/{segment}`
end

function Tree.path(node: Node): string
	if not node.parent then
		return node.name
	end
	return Tree.path(node.parent) .. Path.step(node.name, if #Tree.twins(node) > 1 then Tree.ordinal(node) else nil)
end

function Tree.at(route: string): Node?
	local node: Node? = Tree.root
	for _, segment in if route == "" then {} else string.split(route, "/") do
		local name, ordinal = Route.split(segment)
		local twins = node and Tree.family(node)[name]
		node = twins and twins[ordinal]
	end
	return node
end

Tree.reset()

return Tree
