local ReplicatedStorage = game:GetService("ReplicatedStorage")

local Config = require(ReplicatedStorage.Shared.Config)
local Wallet = require(script.Parent.Wallet)

ReplicatedStorage.Remotes.BuySpeed.OnServerEvent:Connect(function(player: Player)
	if Wallet.add(player, -Config.speedPrice) then
		player.Character.Humanoid.WalkSpeed += Config.speedBonus
	else
		warn(`{player.Name} cannot afford speed`)
	end
end)
