-- Playtests: a Server copied from Edit, a Client copied from that, one player, and the place's scripts running.
local Copy = require("instance/copy")
local Datatypes = require("datatypes/all")
local Environment = require("environment")
local Host = require("host")
local Node = require("instance/node")
local Replication = require("replication")
local Scheduler = require("core/scheduler")
local Switches = require("core/switches")
local World = require("world")

type Node = Node.Node
type World = World.World

local Play = {}

-- Returns the new DataModel, and what became of each node.
function Play.copyWorld(from: World, window: any, side: World.Side): (World, Copy.Copies)
	local world = World.new(window, side)
	local copies = {}
	Copy.state(from.game, world.game)
	for _, name in World.SAVED do
		if side == "Server" or not Replication.SERVER_ONLY[name] then
			local original, service = from.services[name], world.services[name]
			Copy.state(original, service)
			copies[original] = service
			for _, child in original.children do
				if child.properties.Archivable ~= false then
					Node.setParent(Copy.tree(child, copies), service)
				end
			end
		end
	end
	Copy.relink(Node.subtree(world.game), copies)
	return world, copies
end

local function runsHere(script: Node, side: World.Side): boolean
	local runContext = Node.get(script, "RunContext").Name
	local service = Node.service(script).class.name
	if script.class.name == "LocalScript" then
		local isInCharacter = service == "Workspace" and Node.child(script.parent, "Humanoid") ~= nil
		return side == "Client" and (service == "Players" or service == "ReplicatedFirst" or isInCharacter)
	elseif runContext == "Legacy" then
		return side == "Server" and (service == "Workspace" or service == "ServerScriptService")
	end
	return runContext == side
end

local function startScripts(world: World, root: Node)
	for _, script in Node.subtree(root) do
		if script.class.isA.Script and Node.get(script, "Enabled") and runsHere(script, world.side) then
			Scheduler.deferAs({ identity = "script", world = world }, function()
				local chunk, problem =
					Environment.compile(world, Node.get(script, "Source"), Node.fullName(script), script)
				if chunk then
					chunk()
				else
					world.reportError(problem, "")
				end
			end)
		end
	end
end

local function runScripts(world: World)
	startScripts(world, world.game)
	table.insert(world.observers, function(change: Node.Change)
		if change.aspect == "parent" and change.node.world and not change.old then
			startScripts(world, change.node)
		end
	end)
end

local function fillFrom(container: Node, starter: Node?)
	for _, child in if starter then starter.children else {} do
		Node.setParent(Copy.clone(child), container)
	end
end

local function newCharacter(server: World, name: string): Node
	local character = Node.new("Model", name)
	local root = Node.add(character, "Part", "HumanoidRootPart")
	local spawn = server.services.Workspace.proxy:FindFirstChildWhichIsA("SpawnLocation", true)
	root.properties.CFrame = Datatypes.CFrame.new((spawn and spawn.Position or vector.zero) + vector.create(0, 3, 0))
	root.properties.Size = vector.create(2, 5, 1)
	character.properties.PrimaryPart = root.proxy
	Node.add(character, "Humanoid")
	fillFrom(character, Node.child(server.services.StarterPlayer, "StarterCharacterScripts"))
	return character
end

local function join(server: World, client: World)
	local player = Node.new("Player", "Player1")
	player.properties.UserId, player.properties.DisplayName = -1, player.name
	fillFrom(Node.add(player, "Backpack"), server.services.StarterPack)
	fillFrom(Node.add(player, "PlayerGui"), server.services.StarterGui)
	Node.setParent(player, server.services.Players)
	Node.fire(server.services.Players, "PlayerAdded", player.proxy)

	local localPlayer = server.twins[player]
	client.services.Players.properties.LocalPlayer = localPlayer.proxy
	fillFrom(Node.add(localPlayer, "PlayerScripts"), Node.child(client.services.StarterPlayer, "StarterPlayerScripts"))
	runScripts(client)
	Scheduler.yield()

	local character = newCharacter(server, player.name)
	Node.setParent(character, server.services.Workspace)
	Node.set(player, "Character", character.proxy)
	Node.fire(player, "CharacterAdded", character.proxy)
	Replication.fire(player, "CharacterAdded", character.proxy)
	Scheduler.yield()
end

local function pause()
	if Switches.seconds("play-delay") > 0 then
		Scheduler.wait(Switches.seconds("play-delay"))
	end
end

function Play.start(window: any)
	pause()
	if window.Server or not window.Edit then
		return
	end
	window.console = {}
	local server = Play.copyWorld(window.Edit, window, "Server")
	local client, copies = Play.copyWorld(server, window, "Client")
	Replication.start(server, client, copies)
	window.Server, window.Client = server, client
	Host.call("modeChanged", "Play")
	runScripts(server)
	Scheduler.yield()
	join(server, client)
end

function Play.stop(window: any)
	pause()
	if window.Server and window.Edit then
		World.close(window.Server)
		World.close(window.Client)
		window.Server, window.Client = nil, nil
		Host.call("modeChanged", "Edit")
	end
end

return Play
