-- Each player's coins, shown on the leaderboard.
local Wallet = {}

function Wallet.open(player: Player)
	local leaderstats = Instance.new("Folder")
	leaderstats.Name = "leaderstats"
	local coins = Instance.new("IntValue")
	coins.Name = "Coins"
	coins.Parent = leaderstats
	leaderstats.Parent = player
end

-- Returns false, and changes nothing, if the player cannot afford it.
function Wallet.add(player: Player, amount: number): boolean
	local coins = player.leaderstats.Coins
	if coins.Value + amount < 0 then
		return false
	end
	coins.Value += amount
	return true
end

return Wallet
