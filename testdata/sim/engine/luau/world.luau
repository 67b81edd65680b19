-- A DataModel and what belongs to it.
local Classes = require("instance/classes")
local Context = require("core/context")
local Enums = require("datatypes/enum")
local Node = require("instance/node")
local Output = require("output")
local Permissions = require("instance/permissions")
local Scheduler = require("core/scheduler")

export type Side = "Edit" | "Server" | "Client"

export type World = {
	side: Side,
	window: any,
	game: Node.Node,
	services: { [string]: Node.Node },
	shared: { [any]: any },
	globalTable: { [any]: any },
	-- Called after each change to the DataModel.
	observers: { (Node.Change) -> () },
	-- Each ends a call that is still running here.
	aborts: { [() -> ()]: boolean },
	reportError: (message: string, trace: string) -> (),
	closed: boolean,
	[string]: any,
}

local World = {}

World.SAVED = string.split(
	"Workspace Players Lighting MaterialService ReplicatedFirst ReplicatedStorage ServerScriptService ServerStorage "
		.. "StarterGui StarterPack StarterPlayer Teams SoundService Chat TextChatService LocalizationService TestService",
	" "
)
local UNSAVED = string.split(
	"RunService CoreGui PluginGuiService RobloxPluginGuiService LogService HttpService CollectionService Selection "
		.. "ChangeHistoryService ScriptContext Stats TweenService UserInputService Debris",
	" "
)
local ODD_NAMES = { RunService = "Run Service", ScriptContext = "Script Context", TeleportService = "Teleport Service" }
local GUARDS = {
	PluginGuiService = Permissions.guardPluginGui,
	ScriptEditorService = Permissions.guardScriptEditor,
	RobloxPluginGuiService = Permissions.robloxOnly,
}
-- Studio's own machinery: these throw on any access.
local INTERNAL_PATTERNS = { "Internal", "^Debugg", "^Romark", "^Telemetry", "^MetaBreakpoint", "^RobloxServerStorage$" }
-- These do not exist until something asks for them.
local ON_DEMAND = { EncodingService = true, ScriptEditorService = true, SerializationService = true }

function World.service(world: World, className: string): Node.Node
	if not world.services[className] then
		local service = Node.new(className, ODD_NAMES[className])
		service.parent, service.world, service.parentLocked = world.game, world, true
		service.guard = GUARDS[className]
		for _, pattern in INTERNAL_PATTERNS do
			service.guard = if className:match(pattern) then Permissions.robloxOnly else service.guard
		end
		table.insert(world.game.children, service)
		world.services[className] = service
		Node.fire(world.game, "ServiceAdded", service.proxy)
	end
	return world.services[className]
end

-- A real DataModel has well over a hundred children, few of which have anything to do with the place.
local function addOtherServices(world: World)
	local names = {}
	for name in Classes.list("Services") do
		table.insert(names, name)
	end
	table.sort(names)
	for index, name in names do
		if index % 3 == 0 and not ON_DEMAND[name] and not world.services[name] and Classes.find(name) then
			local service = World.service(world, name)
			service.name = if index % 30 == 0 then "Instance" else service.name
		end
	end
end

local function addCoreScripts(world: World)
	local gui = Node.add(world.services.CoreGui, "ScreenGui", "RobloxGui")
	local module = Node.add(Node.add(gui, "Folder", "Modules"), "ModuleScript", "Settings")
	module.properties.Source = "-- One of Studio's own scripts, which is no part of the place.\nreturn {}\n"
	Node.add(gui, "LocalScript", "CoreScripts/Topbar").guard = Permissions.robloxOnly
end

-- A DataModel whose services are all empty.
function World.new(window: any, side: Side): World
	local world = {
		side = side,
		window = window,
		game = Node.new("DataModel"),
		services = {},
		shared = {},
		globalTable = {},
		observers = {},
		aborts = {},
		log = {},
		modules = {},
		selection = {},
		closed = false,
	}
	world.game.world, world.game.parentLocked = world, true
	function world.reportError(message: string, trace: string)
		Output.reportError(world, message, trace)
	end
	for _, names in { World.SAVED, UNSAVED } do
		for _, name in names do
			World.service(world, name)
		end
	end
	addOtherServices(world)
	addCoreScripts(world)
	world.game.properties.Workspace = world.services.Workspace.proxy
	return world
end

-- Adds what even an empty place has.
function World.furnish(world: World, placeId: number, universeId: number, name: string)
	local game, workspace, starterPlayer = world.game, world.services.Workspace, world.services.StarterPlayer
	local isPublished = placeId ~= 0
	game.name = name
	game.properties.PlaceId, game.properties.GameId = placeId, universeId
	game.properties.PlaceVersion = if isPublished then 7 else 0
	game.properties.CreatorId = if isPublished then 1001 else 0
	game.properties.CreatorType = Enums.global.CreatorType.User
	workspace.properties.CurrentCamera = Node.add(workspace, "Camera").proxy
	local terrain = Node.add(workspace, "Terrain")
	terrain.parentLocked = true
	workspace.properties.Terrain = terrain.proxy
	Node.add(starterPlayer, "StarterPlayerScripts")
	Node.add(starterPlayer, "StarterCharacterScripts")
end

-- Runs work in a thread of its own and waits for it. Returns as pcall does, or nil if the DataModel closes first.
function World.run(world: World, identity: string, work: () -> ...any): (boolean?, ...any)
	local caller, callerContext = coroutine.running(), Context.current
	local function finish(...: any)
		world.aborts[finish] = nil
		Scheduler.deferAs(callerContext, caller, ...)
	end
	world.aborts[finish] = true
	Scheduler.spawnAs({ identity = identity, world = world }, function()
		finish(pcall(work))
	end)
	return coroutine.yield()
end

function World.close(world: World)
	world.closed = true
	for abort in world.aborts do
		abort()
	end
end

return World
