--!strict
-- The step that says whether a player's character is in the world.

return function(): { value: boolean }
	for _, player in game:GetService("Players"):GetPlayers() do
		if player.Character and player.Character:FindFirstChild("HumanoidRootPart") then
			return { value = true }
		end
	end
	return { value = false }
end
