--!strict
-- Says which place this is, and whether it is the one that a request is for.

export type Guard = { placeId: string?, debugId: string?, name: string? }
export type Identity = { placeId: string, gameId: string, debugId: string?, name: string }

local Identity = {}

function Identity.read(): Identity
	local permitted, debugId = pcall(function()
		return game:GetDebugId()
	end)
	return {
		placeId = string.format("%d", game.PlaceId),
		gameId = string.format("%d", game.GameId),
		debugId = if permitted then debugId else nil,
		name = game.Name,
	}
end

function Identity.matches(guard: Guard): boolean
	local here: any = Identity.read()
	for field, expected in guard :: any do
		if here[field] ~= expected then
			return false
		end
	end
	return true
end

return Identity
