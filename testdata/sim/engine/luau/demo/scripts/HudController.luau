local Players = game:GetService("Players")
local ReplicatedStorage = game:GetService("ReplicatedStorage")

local Format = require(ReplicatedStorage.Shared.Format)

local hud = script.Parent
local coins = Players.LocalPlayer:WaitForChild("leaderstats"):WaitForChild("Coins")

coins.Changed:Connect(function(amount: number)
	hud.CoinCount.Text = `Coins: {Format.commas(amount)}`
end)

hud.BuySpeed.Activated:Connect(function()
	ReplicatedStorage.Remotes.BuySpeed:FireServer()
end)
