-- Finding services, and those of them that need only a few lines.
local Box = require("core/box")
local Classes = require("instance/classes")
local Node = require("instance/node")
local Scheduler = require("core/scheduler")
local Switches = require("core/switches")
local World = require("world")

type Node = Node.Node

local DataModel = Classes.methods("DataModel")

local function checkServiceName(name: string)
	local isWithheld = name == "EncodingService" and Switches.is("encoding-service", "off")
	if isWithheld or not (Classes.list("Services")[name] and Classes.find(name)) then
		Box.fail(`'{name}' is not a valid Service name`)
	end
end

function DataModel.GetService(game: Node, name: string): any
	checkServiceName(name)
	return World.service(game.world, name).proxy
end

function DataModel.FindService(game: Node, name: string): any?
	checkServiceName(name)
	local service = game.world.services[name]
	return service and service.proxy
end

function DataModel.IsLoaded(): boolean
	return true
end

-- A playtest here ends at once, so there is no time for these callbacks.
function DataModel.BindToClose() end

local Selection = Classes.methods("Selection")

function Selection.Get(service: Node): { any }
	return table.clone(service.world.selection)
end

function Selection.Add(service: Node, instances: { any })
	for _, instance in instances do
		if not table.find(service.world.selection, Box.expect(instance, "Instance")) then
			table.insert(service.world.selection, instance)
		end
	end
end

function Selection.Set(service: Node, instances: { any })
	service.world.selection = {}
	Selection.Add(service, instances)
end

function Selection.Remove(service: Node, instances: { any })
	for _, instance in instances do
		table.remove(service.world.selection, table.find(service.world.selection, instance) or 0)
	end
end

local LogService = Classes.methods("LogService")

function LogService.GetLogHistory(service: Node): { any }
	local history = {}
	for index, entry in service.world.log do
		history[index] = table.clone(entry)
	end
	return history
end

function LogService.ClearOutput(service: Node)
	service.world.log, service.world.window.console = {}, {}
end

Classes.methods("Debris").AddItem = function(_: Node, instance: any, lifetime: number?)
	Scheduler.task.delay(lifetime or 10, instance.Destroy, instance)
end

Classes.accessor("Stats", "InstanceCount", function(service: Node): number
	return #Node.descendants(service.world.game)
end)
