-- The members of Instance that walk and change the tree.
local Box = require("core/box")
local Classes = require("instance/classes")
local Copy = require("instance/copy")
local Node = require("instance/node")
local Permissions = require("instance/permissions")
local Scheduler = require("core/scheduler")

type Node = Node.Node
type Test = (node: Node, wanted: string) -> boolean

local Instance = Classes.methods("Instance")

local function setParent(node: Node, instance: any?)
	local parent = instance and Node.from(instance)
	if parent == node.parent then
		return
	elseif node.parentLocked then
		local current, new = if node.parent then node.parent.name else "NULL", if parent then parent.name else "NULL"
		Box.fail(`The Parent property of {node.name} is locked, current parent: {current}, new parent {new}`)
	elseif parent == node then
		Box.fail(`Attempt to set {Node.fullName(node)} as its own parent`)
	elseif parent and node.children[1] and Node.isInside(parent, node) then
		Box.fail(
			`Attempt to set parent of {Node.fullName(node)} to {Node.fullName(parent)} would result in circular reference`
		)
	elseif parent then
		Permissions.checkParenting(node, parent)
	end
	Node.setParent(node, parent)
end

Classes.accessor("Instance", "Parent", function(node: Node): any?
	return node.parent and node.parent.proxy
end, setParent)

Classes.accessor("Instance", "Name", function(node: Node): string
	return node.name
end, function(node: Node, name: string)
	if name ~= node.name then
		Node.change(node, "name", nil, name)
	end
end)

Classes.accessor("Instance", "ClassName", function(node: Node): string
	return node.class.name
end)

local function isNamed(node: Node, name: string): boolean
	return node.name == name
end

local function isOfClass(node: Node, className: string): boolean
	return node.class.name == className
end

local function isA(node: Node, className: string): boolean
	return node.class.isA[className or Box.text(className)] == true
end
Instance.IsA = isA

local function childFinder(test: Test): (Node, string, boolean?) -> any?
	return function(node: Node, wanted: string, recursive: boolean?): any?
		local text = Box.text(wanted)
		for _, candidate in if recursive then Node.descendants(node) else node.children do
			if test(candidate, text) then
				return candidate.proxy
			end
		end
		return nil
	end
end

local function ancestorFinder(test: Test): (Node, string) -> any?
	return function(node: Node, wanted: string): any?
		local ancestor = node.parent
		while ancestor and not test(ancestor, wanted) do
			ancestor = ancestor.parent
		end
		return ancestor and ancestor.proxy
	end
end

Instance.FindFirstChild = childFinder(isNamed)
Instance.FindFirstChildOfClass = childFinder(isOfClass)
Instance.FindFirstChildWhichIsA = childFinder(isA)
Instance.FindFirstAncestor = ancestorFinder(isNamed)
Instance.FindFirstAncestorOfClass = ancestorFinder(isOfClass)
Instance.FindFirstAncestorWhichIsA = ancestorFinder(isA)
Instance.GetFullName = Node.fullName

function Instance.WaitForChild(node: Node, name: string, timeout: number?): any?
	local deadline = Scheduler.now() + (timeout or math.huge)
	while not Node.child(node, name) and Scheduler.now() < deadline do
		Scheduler.wait()
	end
	return Instance.FindFirstChild(node, name)
end

function Instance.GetChildren(node: Node): { any }
	return Node.proxies(node.children)
end

function Instance.GetDescendants(node: Node): { any }
	return Node.proxies(Node.descendants(node))
end

function Instance.IsDescendantOf(node: Node, ancestor: any): boolean
	return Node.isInside(node, Node.from(ancestor))
end

function Instance.IsAncestorOf(node: Node, descendant: any?): boolean
	return descendant ~= nil and Node.isInside(Node.from(descendant), node)
end

function Instance.Clone(node: Node): any?
	if node.class.name == "DataModel" or Classes.list("Services")[node.class.name] then
		Box.fail(`{node.name} cannot be cloned`)
	end
	return if Node.get(node, "Archivable") then Copy.clone(node).proxy else nil
end

function Instance.Destroy(node: Node)
	Permissions.checkWrite(node)
	Node.fire(node, "Destroying")
	setParent(node, nil)
	for _, destroyed in Node.subtree(node) do
		if destroyed ~= node then
			Node.fire(destroyed, "Destroying")
		end
		destroyed.parent, destroyed.children, destroyed.signals = nil, {}, nil
		destroyed.parentLocked = true
	end
end

function Instance.ClearAllChildren(node: Node)
	for _, child in table.clone(node.children) do
		if not child.parentLocked then
			Instance.Destroy(child)
		end
	end
end

-- Ids mean nothing outside this process, as Studio's do not.
local lastDebugId = math.random(1e5, 9e8)

function Instance.GetDebugId(node: Node): string
	if not node.debugId then
		lastDebugId += 1
		node.debugId = `0_{lastDebugId}`
	end
	return node.debugId
end
