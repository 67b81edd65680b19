--!strict
-- Hashes, base64 and compression: by EncodingService where Roblox offers it, else slowly in Luau.

local pace = require("@core/pace")

local ZSTD_LEVEL = 9
local ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
local PADDING = string.byte("=")

local offered, service: any = pcall(function()
	local found = game:GetService("EncodingService")
	found:ComputeStringHash("", Enum.HashAlgorithm.Sha256)
	return found
end)

local Codec = { compresses = offered }

-- The first half of the SHA-256, in hex.
function Codec.hash(text: string): string
	local digest = if offered
		then service:ComputeStringHash(text, Enum.HashAlgorithm.Sha256)
		else require("@core/sha256")(text)
	local a, b, c, d = string.unpack(">I4I4I4I4", digest)
	return string.format("%08x%08x%08x%08x", a, b, c, d)
end

function Codec.compress(text: string): string
	return buffer.tostring(service:CompressBuffer(buffer.fromstring(text), Enum.CompressionAlgorithm.Zstd, ZSTD_LEVEL))
end

function Codec.base64(text: string): string
	if offered then
		return buffer.tostring(service:Base64Encode(buffer.fromstring(text)))
	end
	local groups = math.ceil(#text / 3)
	local out = buffer.create(groups * 4)
	for group = 0, groups - 1 do
		local a, b, c = string.byte(text, group * 3 + 1, group * 3 + 3)
		local bits = a * 65536 + (b or 0) * 256 + (c or 0)
		for digit = 0, 3 do
			buffer.writeu8(out, group * 4 + digit, string.byte(ALPHABET, bit32.extract(bits, 18 - digit * 6, 6) + 1))
		end
		if group % 4096 == 0 then
			pace()
		end
	end
	local missing = groups * 3 - #text
	buffer.fill(out, groups * 4 - missing, PADDING, missing)
	return buffer.tostring(out)
end

function Codec.unbase64(text: string): string
	if offered then
		return buffer.tostring(service:Base64Decode(buffer.fromstring(text)))
	end
	local digits = {}
	for i = 1, #ALPHABET do
		digits[string.byte(ALPHABET, i)] = i - 1
	end
	local out = buffer.create(#text // 4 * 3)
	for group = 0, #text // 4 - 1 do
		local a, b, c, d = string.byte(text, group * 4 + 1, group * 4 + 4)
		local bits = digits[a] * 262144 + digits[b] * 4096 + (digits[c] or 0) * 64 + (digits[d] or 0)
		buffer.writestring(out, group * 3, string.pack(">I3", bits))
		if group % 4096 == 0 then
			pace()
		end
	end
	return buffer.readstring(out, 0, buffer.len(out) - #string.match(string.sub(text, -2), "=*$"))
end

return Codec
