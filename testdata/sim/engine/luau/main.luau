-- Where Go calls in.
local Context = require("core/context")
local Host = require("host")
local Node = require("instance/node")
local Requests = require("requests")
local Scheduler = require("core/scheduler")
local Switches = require("core/switches")
local Windows = require("windows")

math.randomseed(tonumber((Host.call("randomSeed"))))

for _, module in { "tree", "metadata", "linked" } do
	require("instance/" .. module)
end
for _, module in { "provider", "run", "collection", "encoding", "undo", "serialization", "viewport", "players", "sync" } do
	require("services/" .. module)
end

local Main = {}

function Main.step(): (number, number, string)
	Switches.forget()
	Context.agentRan = false
	local idle = Scheduler.step()
	return idle, Node.mutations, if Context.agentRan then "agent" else ""
end

local function serve(id: string, request: string, windowKey: string, ...: string)
	local ok, first, second = pcall(Requests[request], Windows.get(windowKey), ...)
	if not ok then
		Host.call("finish", id, "error", tostring(first))
	elseif second then
		Host.call("finish", id, first, second)
	else
		Host.call("finish", id, "ok", first or "")
	end
end

function Main.start(...: string): (number, number, string)
	Scheduler.deferAs(Context.engine, serve, ...)
	return Main.step()
end

return Main
