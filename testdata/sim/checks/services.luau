local EncodingService = game:GetService("EncodingService")
local HttpService = game:GetService("HttpService")

for algorithm, start in
	{ Md5 = "d41d8cd9", Sha1 = "da39a3ee", Sha256 = "e3b0c442", Blake2b = "0e5751c0", Blake3 = "af1349b9" }
do
	local hash = EncodingService:ComputeStringHash("", Enum.HashAlgorithm[algorithm])
	assert(string.format("%08x", string.unpack(">I4", hash)) == start, algorithm)
end
-- A valid frame of nothing that does not state its size.
local unsized = buffer.fromstring("\40\181\47\253\0\0\1\0\0")
local zstd = Enum.CompressionAlgorithm.Zstd
assert(EncodingService:GetDecompressedBufferSize(unsized, zstd) == nil, "no size")
assert(not pcall(EncodingService.DecompressBuffer, EncodingService, unsized, zstd), "a size is required")
assert(not pcall(EncodingService.Base64Encode, EncodingService, "text"), "a buffer is required")

local json = '[{"a":"\\u0000\\"\\n😀"},[],-1.5,true]'
assert(HttpService:JSONEncode(HttpService:JSONDecode(json)) == json, "JSON round-trips")
assert(HttpService:JSONDecode(' "\\ud83d\\ude00" ') == "😀", "surrogate pairs")
for _, malformed in { "", "[1,]", '{"a" 1}', '"open', "[1] 2", "0x10", '"\n"' } do
	assert(not pcall(HttpService.JSONDecode, HttpService, malformed), malformed)
end
assert(not pcall(HttpService.JSONEncode, HttpService, "\255"), "JSON is UTF-8")
assert(#HttpService:GenerateGUID(false) == 36 and HttpService:GenerateGUID() ~= HttpService:GenerateGUID(), "GUIDs")

game.Selection:Set({ workspace.Map, workspace.Coins })
game.Selection:Remove({ workspace.Map, workspace })
assert(#game.Selection:Get() == 1 and #game.CollectionService:GetTagged("Coin") == 5, "selection and tags")

local thread = coroutine.running()
game:GetService("CaptureService"):CaptureScreenshot(function(contentId: string)
	task.spawn(thread, contentId)
end)
local image = game:GetService("AssetService"):CreateEditableImageAsync(Content.fromUri(coroutine.yield()))
assert(buffer.len(image:ReadPixelsBuffer(Vector2.zero, image.Size)) == image.Size.X * image.Size.Y * 4, "pixels")

return "passed"
