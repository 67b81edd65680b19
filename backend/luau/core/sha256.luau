--!strict
-- SHA-256 (FIPS 180-4), for a Studio without EncodingService.

local pace = require("@core/pace")

local band, bnot, bxor, rotate, shift = bit32.band, bit32.bnot, bit32.bxor, bit32.rrotate, bit32.rshift

-- The standard's constants are the fractions of the square and cube roots of the first primes.
local INITIAL: { number }, ROUNDS: { number } = {}, {}
for candidate = 2, 311 do
	local divisor = 2
	while candidate % divisor ~= 0 do
		divisor += 1
	end
	if divisor == candidate then
		table.insert(INITIAL, math.floor(math.sqrt(candidate) % 1 * 2 ^ 32))
		table.insert(ROUNDS, math.floor(candidate ^ (1 / 3) % 1 * 2 ^ 32))
	end
end

local function absorb(state: { number }, words: { number })
	for i = 17, 64 do
		local x, y = words[i - 15], words[i - 2]
		local sum = bxor(rotate(x, 7), rotate(x, 18), shift(x, 3)) + bxor(rotate(y, 17), rotate(y, 19), shift(y, 10))
		words[i] = band(words[i - 16] + words[i - 7] + sum)
	end
	local a, b, c, d, e, f, g, h = table.unpack(state)
	for i = 1, 64 do
		local choice = bxor(band(e, f), band(bnot(e), g))
		local first = h + bxor(rotate(e, 6), rotate(e, 11), rotate(e, 25)) + choice + ROUNDS[i] + words[i]
		local second = bxor(rotate(a, 2), rotate(a, 13), rotate(a, 22)) + bxor(band(a, bxor(b, c)), band(b, c))
		h, g, f, e, d, c, b, a = g, f, e, band(d + first), c, b, a, band(first + second)
	end
	for i, word in { a, b, c, d, e, f, g, h } do
		state[i] = band(state[i] + word)
	end
end

return function(text: string): string
	local padded =
		buffer.fromstring(text .. "\128" .. string.rep("\0", (55 - #text) % 64) .. string.pack(">I8", #text * 8))
	local state, words = table.move(INITIAL, 1, 8, 1, {}), table.create(64, 0)
	for block = 0, buffer.len(padded) - 1, 64 do
		for i = 1, 16 do
			words[i] = bit32.byteswap(buffer.readu32(padded, block + i * 4 - 4))
		end
		absorb(state, words)
		if block % 4096 == 0 then
			pace()
		end
	end
	return string.pack(">I4I4I4I4I4I4I4I4", table.unpack(state))
end
