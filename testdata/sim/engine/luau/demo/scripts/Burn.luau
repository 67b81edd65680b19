local lava = script.Parent

lava.Touched:Connect(function(hit: BasePart)
	local humanoid = hit.Parent:FindFirstChildOfClass("Humanoid")
	if humanoid then
		humanoid:TakeDamage(lava:GetAttribute("Damage"))
	end
end)
