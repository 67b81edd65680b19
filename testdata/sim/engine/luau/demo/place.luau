-- "Coin Rush": collect coins, keep off the lava, and buy speed in the shop.
local Datatypes = require("datatypes/all")
local Host = require("host")
local Node = require("instance/node")
local World = require("world")

local rgb, UDim2 = Datatypes.Color3.fromRGB, Datatypes.UDim2

local function add(parent: any, className: string, name: string, properties: { [string]: any }?): any
	local instance = Node.add(Node.from(parent), className, name).proxy
	for property, value in properties or {} do
		instance[property] = value
	end
	return instance
end

local function addPart(parent: any, name: string, position: vector, size: vector, color: any): any
	local className = if name == "SpawnLocation" then name else "Part"
	return add(parent, className, name, { Anchored = true, Position = position, Size = size, Color = color })
end

local function addScript(parent: any, className: string, name: string): any
	return add(parent, className, name, { Source = Host.call("source", "demo/scripts/" .. name) })
end

local function buildMap(workspace: any)
	addPart(workspace, "Baseplate", vector.create(0, -8, 0), vector.create(256, 16, 256), rgb(91, 154, 76))
	addPart(workspace, "SpawnLocation", vector.create(0, 0.5, 0), vector.create(12, 1, 12), rgb(163, 162, 165))
	local map = add(workspace, "Model", "Map")
	local lava = addPart(map, "Lava", vector.create(0, 0.25, -30), vector.create(40, 0.5, 8), rgb(255, 89, 0))
	lava.Material = "Neon"
	lava:SetAttribute("Damage", 25)
	lava:AddTag("Hazard")
	addScript(lava, "Script", "Burn")
	for step = 1, 3 do
		local position = vector.create(step * 10 + 10, step * 3, -10)
		addPart(map, `Platform{step}`, position, vector.create(6, 1, 6), rgb(13, 105, 172))
	end
	local coins = add(workspace, "Folder", "Coins")
	for index = 1, 5 do
		local coin = addPart(coins, "Coin", vector.create(index * 8 - 24, 3, -15), vector.one * 2, rgb(245, 205, 48))
		coin.Shape, coin.CanCollide = "Ball", false
		coin:SetAttribute("Value", if index == 5 then 10 else 1)
		coin:AddTag("Coin")
	end
end

local function buildInterface(starterGui: any)
	local hud = add(starterGui, "ScreenGui", "Hud", { ResetOnSpawn = false })
	add(hud, "TextLabel", "CoinCount", { Text = "Coins: 0", Size = UDim2.fromOffset(160, 40), TextSize = 24 })
	local buttonSize, buttonPosition = UDim2.fromOffset(160, 40), UDim2.fromOffset(0, 48)
	add(hud, "TextButton", "BuySpeed", { Text = "Buy speed", Size = buttonSize, Position = buttonPosition })
	addScript(hud, "LocalScript", "HudController")
end

return function(world: World.World)
	local game = world.game.proxy
	buildMap(game.Workspace)
	buildInterface(game.StarterGui)
	local shared = add(game.ReplicatedStorage, "Folder", "Shared")
	addScript(shared, "ModuleScript", "Config")
	addScript(shared, "ModuleScript", "Format")
	add(add(game.ReplicatedStorage, "Folder", "Remotes"), "RemoteEvent", "BuySpeed")
	addScript(game.ServerScriptService, "ModuleScript", "Wallet")
	addScript(game.ServerScriptService, "Script", "CoinService"):SetAttribute("Version", 3)
	addScript(game.ServerScriptService, "Script", "Shop")
	addScript(game.StarterPlayer.StarterPlayerScripts, "LocalScript", "Sprint")
	add(game.ServerStorage, "Tool", "Magnet", { ToolTip = "Pulls coins towards you" })
	add(game.Lighting, "Atmosphere", "Atmosphere", { Density = 0.3 })
end
