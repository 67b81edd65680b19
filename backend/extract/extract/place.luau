--!strict
-- The step that reads the place's own settings, for scene/place.json.

local Scripts = require("@mirror/scripts")

local WORKSPACE = { "Gravity", "FallenPartsDestroyHeight", "StreamingEnabled" }
local LIGHTING = { "Brightness", "ClockTime", "FogEnd", "GlobalShadows", "Technology" }

-- A property that Roblox withholds is left out.
local function read(instance: any, properties: { string }): { [string]: any }
	local found = {}
	for _, property in properties do
		pcall(function()
			local value = instance[property]
			local key = string.lower(string.sub(property, 1, 1)) .. string.sub(property, 2)
			found[key] = if typeof(value) == "EnumItem" then tostring(value) else value
		end)
	end
	return found
end

return function(): { value: any }
	local place = read(game, { "PlaceId", "GameId", "CreatorId", "CreatorType" })
	place.workspace = read(workspace, WORKSPACE)
	place.lighting = read(game:GetService("Lighting"), LIGHTING)
	place.editorWithheld = Scripts.editorWithheld
	return { value = place }
end
