-- Paths as Studio's tools take them: split on dots, with the first of any twins winning.
local Box = require("core/box")
local Node = require("instance/node")
local World = require("world")

local Paths = {}

function Paths.split(path: string): { string }
	local names = path:split(".")
	if names[1] == "game" then
		table.remove(names, 1)
	end
	return names
end

function Paths.find(world: World.World, path: string): Node.Node?
	local node: Node.Node? = world.game
	for _, name in Paths.split(path) do
		node = node and Node.child(node, name)
	end
	return if node and not node.guard then node else nil
end

function Paths.expect(world: World.World, path: string): Node.Node
	return Paths.find(world, path) or Box.fail(`Instance not found at path: {path}`)
end

return Paths
