-- Tuning shared by the server and the client.
return table.freeze({
	coinRespawnSeconds = 10,
	speedPrice = 5,
	speedBonus = 4,
	sprintMultiplier = 1.5,
})
