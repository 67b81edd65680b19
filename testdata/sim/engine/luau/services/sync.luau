-- InstanceFileSyncService: which instances Script Sync covers.
local Classes = require("instance/classes")
local Enums = require("datatypes/enum")
local Node = require("instance/node")

type Node = Node.Node

local InstanceFileSyncService = Classes.methods("InstanceFileSyncService")

function InstanceFileSyncService.GetStatus(_: Node, instance: any): any
	local asked = Node.from(instance)
	local root: Node? = asked
	while root and not root.isSyncRoot do
		root = root.parent
	end
	local status = if root == asked then "SyncedAsRoot" elseif root then "SyncedAsDescendant" else "NotSynced"
	return Enums.coerce("InstanceFileSyncStatus", status)
end
