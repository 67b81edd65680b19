-- Copies of instances, for Clone and for playtests.
local Box = require("core/box")
local Node = require("instance/node")

local Copy = {}

export type Copies = { [Node.Node]: Node.Node }

function Copy.state(from: Node.Node, to: Node.Node)
	to.name = from.name
	to.properties = table.clone(from.properties)
	to.attributes = from.attributes and table.clone(from.attributes)
	to.tags = from.tags and table.clone(from.tags)
end

-- Copies a node and its archivable descendants, noting each in copies.
function Copy.tree(node: Node.Node, copies: Copies): Node.Node
	local copy = Node.new(node.class.name)
	Copy.state(node, copy)
	copies[node] = copy
	for _, child in node.children do
		if child.properties.Archivable ~= false then
			local childCopy = Copy.tree(child, copies)
			childCopy.parent = copy
			table.insert(copy.children, childCopy)
		end
	end
	return copy
end

-- Points each reference in the nodes at its target's copy, where there is one.
function Copy.relink(nodes: { Node.Node }, copies: Copies)
	for _, node in nodes do
		for name, value in node.properties do
			local target = type(value) == "userdata" and copies[Box.of[value]]
			if target then
				node.properties[name] = target.proxy
			end
		end
	end
end

function Copy.clone(node: Node.Node): Node.Node
	local copies = {}
	local copy = Copy.tree(node, copies)
	Copy.relink(Node.subtree(copy), copies)
	return copy
end

return Copy
