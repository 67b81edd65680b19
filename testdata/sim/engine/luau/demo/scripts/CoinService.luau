local CollectionService = game:GetService("CollectionService")
local Players = game:GetService("Players")
local ReplicatedStorage = game:GetService("ReplicatedStorage")

local Config = require(ReplicatedStorage.Shared.Config)
local Wallet = require(script.Parent.Wallet)

local function collect(coin: BasePart, hit: BasePart)
	local player = Players:GetPlayerFromCharacter(hit.Parent)
	if not player or coin.Transparency == 1 then
		return
	end
	coin.Transparency = 1
	Wallet.add(player, coin:GetAttribute("Value"))
	task.wait(Config.coinRespawnSeconds)
	coin.Transparency = 0
end

Players.PlayerAdded:Connect(Wallet.open)

local coins = CollectionService:GetTagged("Coin")
for _, coin in coins do
	coin.Touched:Connect(function(hit: BasePart)
		collect(coin, hit)
	end)
end
print(`Coin Rush is ready with {#coins} coins`)
