-- RunService.
local Classes = require("instance/classes")
local Node = require("instance/node")
local Scheduler = require("core/scheduler")
local Signal = require("core/signal")

type Node = Node.Node

local RunService = Classes.methods("RunService")

for method, sides in
	{
		IsEdit = { Edit = true },
		IsRunning = { Server = true, Client = true },
		-- Edit is both a client and a server.
		IsServer = { Edit = true, Server = true },
		IsClient = { Edit = true, Client = true },
		IsStudio = { Edit = true, Server = true, Client = true },
		IsRunMode = {},
	}
do
	RunService[method] = function(service: Node): boolean
		return sides[service.world.side] == true
	end
end

-- Frames tick only while something listens, so an idle Studio uses no CPU.
local function tickWhileConnected(signal: Signal.Signal, world: any)
	if signal.isTicking then
		return
	end
	signal.isTicking = true
	Scheduler.spawnAs({ identity = "engine", world = world }, function()
		while #signal.connections > 0 do
			Signal.fire(signal, Scheduler.wait())
		end
		signal.isTicking = false
	end)
end

for _, event in { "Heartbeat", "PostSimulation", "PreSimulation", "PreRender", "RenderStepped" } do
	Classes.accessor("RunService", event, function(service: Node): any
		local signal = Node.signal(service, event)
		function signal.onConnect()
			tickWhileConnected(signal, service.world)
		end
		return signal.proxy
	end)
end
