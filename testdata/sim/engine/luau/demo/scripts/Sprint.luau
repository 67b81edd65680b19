local Players = game:GetService("Players")
local ReplicatedStorage = game:GetService("ReplicatedStorage")
local UserInputService = game:GetService("UserInputService")

local Config = require(ReplicatedStorage.Shared.Config)

local function scaleSpeed(input: InputObject, factor: number)
	local character = Players.LocalPlayer.Character
	if character and input.KeyCode == Enum.KeyCode.LeftShift then
		character.Humanoid.WalkSpeed *= factor
	end
end

UserInputService.InputBegan:Connect(function(input: InputObject)
	scaleSpeed(input, Config.sprintMultiplier)
end)

UserInputService.InputEnded:Connect(function(input: InputObject)
	scaleSpeed(input, 1 / Config.sprintMultiplier)
end)
