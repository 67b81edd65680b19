-- CollectionService.
local Classes = require("instance/classes")
local Node = require("instance/node")

type Node = Node.Node

local CollectionService = Classes.methods("CollectionService")
local Instance = Classes.methods("Instance")

-- These take the instance first, or like any instance's, just a tag of the service's own.
for _, name in { "AddTag", "RemoveTag", "HasTag", "GetTags" } do
	Classes.override("CollectionService", name).call = function(service: Node, first: any, tag: string?): any
		if type(first) == "userdata" then
			return Instance[name](Node.from(first), tag)
		end
		return Instance[name](service, first)
	end
end

function CollectionService.GetTagged(service: Node, tag: string): { any }
	local tagged = {}
	for _, node in Node.descendants(service.world.game) do
		if node.tags and table.find(node.tags, tag) then
			table.insert(tagged, node.proxy)
		end
	end
	return tagged
end

function CollectionService.GetAllTags(service: Node): { string }
	local tags = {}
	for _, node in Node.descendants(service.world.game) do
		for _, tag in node.tags or {} do
			if not table.find(tags, tag) then
				table.insert(tags, tag)
			end
		end
	end
	return tags
end

local function announce(service: Node, change: Node.Change)
	if change.aspect == "tag" then
		Node.fire(service, `{if change.new then "added" else "removed"} {change.key}`, change.node.proxy)
		return
	end
	local hasLeft = change.node.world == nil
	if change.aspect ~= "parent" or not (hasLeft or change.old == nil or change.old.world == nil) then
		return
	end
	for _, node in Node.subtree(change.node) do
		for _, tag in node.tags or {} do
			Node.fire(service, `{if hasLeft then "removed" else "added"} {tag}`, node.proxy)
		end
	end
end

for method, event in { GetInstanceAddedSignal = "added", GetInstanceRemovedSignal = "removed" } do
	CollectionService[method] = function(service: Node, tag: string): any
		if not service.isObserving then
			service.isObserving = true
			table.insert(service.world.observers, function(change: Node.Change)
				announce(service, change)
			end)
		end
		return Node.signal(service, `{event} {tag}`).proxy
	end
end
