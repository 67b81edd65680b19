-- Players, humanoids and the events that scripts use to talk to each other.
local Box = require("core/box")
local Classes = require("instance/classes")
local Node = require("instance/node")
local Replication = require("replication")
local Scheduler = require("core/scheduler")

type Node = Node.Node

local Players = Classes.methods("Players")

local function findPlayer(service: Node, property: string, value: any): any?
	for _, player in Players.GetPlayers(service) do
		if value ~= nil and player[property] == value then
			return player
		end
	end
	return nil
end

function Players.GetPlayers(service: Node): { any }
	local players = {}
	for _, child in service.children do
		if child.class.isA.Player then
			table.insert(players, child.proxy)
		end
	end
	return players
end

function Players.GetPlayerFromCharacter(service: Node, character: any?): any?
	return findPlayer(service, "Character", character)
end

function Players.GetPlayerByUserId(service: Node, userId: number): any?
	return findPlayer(service, "UserId", userId)
end

Classes.accessor("Humanoid", "Health", function(humanoid: Node): number
	return Node.get(humanoid, "Health")
end, function(humanoid: Node, wanted: number)
	local old, health = Node.get(humanoid, "Health"), math.clamp(wanted, 0, Node.get(humanoid, "MaxHealth"))
	Node.set(humanoid, "Health", health)
	if health ~= old then
		Node.fire(humanoid, "HealthChanged", health)
	end
	if health == 0 and old > 0 then
		Node.fire(humanoid, "Died")
	end
end)

Classes.methods("Humanoid").TakeDamage = function(humanoid: Node, amount: number)
	humanoid.proxy.Health -= amount
end

Classes.methods("BindableEvent").Fire = function(event: Node, ...: any)
	Node.fire(event, "Event", ...)
end

Classes.methods("BindableFunction").Invoke = function(bindable: Node, ...: any): ...any
	while not bindable.properties.OnInvoke do
		Scheduler.wait()
	end
	return bindable.properties.OnInvoke(...)
end

local function checkSide(remote: Node, side: string, method: string)
	if not remote.world or remote.world.side ~= side then
		Box.fail(`{method} can only be called from the {side:lower()}`)
	end
end

local RemoteEvent = Classes.methods("RemoteEvent")

function RemoteEvent.FireServer(remote: Node, ...: any)
	checkSide(remote, "Client", "FireServer")
	Replication.fire(remote, "OnServerEvent", remote.world.services.Players.properties.LocalPlayer, ...)
end

function RemoteEvent.FireAllClients(remote: Node, ...: any)
	checkSide(remote, "Server", "FireAllClients")
	Replication.fire(remote, "OnClientEvent", ...)
end

function RemoteEvent.FireClient(remote: Node, player: any, ...: any)
	checkSide(remote, "Server", "FireClient")
	Box.expect(player, "Instance")
	Replication.fire(remote, "OnClientEvent", ...)
end
