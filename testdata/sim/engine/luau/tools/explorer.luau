-- Tools that describe instances.
local Box = require("core/box")
local Classes = require("instance/classes")
local Json = require("core/json")
local Node = require("instance/node")
local Paths = require("tools/paths")
local Proxy = require("instance/proxy")
local Windows = require("windows")

type Node = Node.Node
type Arguments = { [string]: any }

local Tools = {}

local MAX_DEPTH, MAX_INSPECTED = 10, 20

local function matches(node: Node, arguments: Arguments): boolean
	if arguments.instance_type and not node.class.isA[arguments.instance_type] then
		return false
	end
	for keyword in (arguments.keywords or ""):lower():gmatch("[^,%s]+") do
		if node.name:lower():find(keyword, 1, true) then
			return true
		end
	end
	return (arguments.keywords or "") == ""
end

local function treeRow(node: Node, isDeepest: boolean): { [string]: any }
	local row = { name = node.name, className = node.class.name, fullPath = Node.fullName(node) }
	row.parentName = node.parent.name
	if isDeepest and #node.children > 0 then
		row.unexploredChildCount = #node.children
		row.childSummary = `{#node.children} children`
	end
	return row
end

function Tools.search_game_tree(window: Windows.Window, arguments: Arguments): string
	local world = Windows.reach(window, arguments.datamodel_type, "SearchGameTree.search")
	local maxDepth, limit = math.min(arguments.max_depth or 3, MAX_DEPTH), arguments.head_limit or 200
	local rows, isCut = {}, false
	local function visit(parent: Node, depth: number)
		for _, node in parent.children do
			if matches(node, arguments) then
				isCut = #rows >= limit
				if isCut then
					return
				end
				table.insert(rows, treeRow(node, depth >= maxDepth))
			end
			if depth < maxDepth then
				visit(node, depth + 1)
			end
		end
	end
	visit(Paths.expect(world, arguments.path or "game"), 1)
	return (if isCut then `Note: Output limited to {limit} nodes (results truncated)\n\n` else "") .. Json.encode(rows)
end

local function plain(value: any): any
	if Box.typeof(value) == "Instance" then
		return Node.fullName(Box.of[value])
	end
	return if type(value) == "userdata" or type(value) == "vector" then tostring(value) else value
end

local function inspect(node: Node): { [string]: any }
	local properties, attributes, children = {}, {}, {}
	for name, member in node.class.members do
		if Classes.isProperty(member) and name ~= "Source" then
			properties[name] = plain(Proxy.read(node, member))
		end
	end
	for name, value in node.attributes or {} do
		attributes[name] = plain(value)
	end
	for index, child in node.children do
		children[index] = { className = child.class.name, path = Node.fullName(child) }
	end
	return {
		name = node.name,
		className = node.class.name,
		path = Node.fullName(node),
		uniqueId = node.proxy:GetDebugId(),
		properties = properties,
		attributes = attributes,
		children = {
			immediateChildren = children,
			childrenCount = #children,
			totalDescendants = #Node.descendants(node),
		},
	}
end

function Tools.inspect_instance(window: Windows.Window, arguments: Arguments): string
	local found = { Windows.focused(window).game }
	for _, name in Paths.split(arguments.path) do
		local parents = found
		found = {}
		for _, parent in parents do
			for _, child in parent.children do
				if child.name:lower() == name:lower() and not child.guard then
					table.insert(found, child)
				end
			end
		end
	end
	local reports = {}
	for index = 1, math.min(#found, MAX_INSPECTED) do
		reports[index] = inspect(found[index])
	end
	if #reports == 0 then
		Box.fail(`Instance not found at path: {arguments.path}`)
	end
	return Json.encode(if #reports == 1 then reports[1] else reports)
end

return Tools
