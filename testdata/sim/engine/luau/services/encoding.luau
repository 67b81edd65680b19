-- EncodingService and HttpService.
local Box = require("core/box")
local Classes = require("instance/classes")
local Enums = require("datatypes/enum")
local Host = require("host")
local Json = require("core/json")
local Node = require("instance/node")

type Node = Node.Node

local EncodingService = Classes.methods("EncodingService")

local function bytes(input: any): string
	return buffer.tostring(Box.expect(input, "buffer"))
end

local function convert(hostFunction: string, input: buffer, ...: any): buffer
	return buffer.fromstring(Host.call(hostFunction, bytes(input), ...))
end

function EncodingService.Base64Encode(_: Node, input: buffer): buffer
	return convert("base64Encode", input)
end

function EncodingService.Base64Decode(_: Node, input: buffer): buffer
	return convert("base64Decode", input)
end

function EncodingService.CompressBuffer(_: Node, input: buffer, algorithm: any, level: number?): buffer
	Enums.expect("CompressionAlgorithm", algorithm)
	if level and (level < -7 or level > 22) then
		Box.fail("Compression level must be between -7 and 22")
	end
	return convert("compress", input, level or 1)
end

function EncodingService.DecompressBuffer(_: Node, input: buffer, algorithm: any): buffer
	Enums.expect("CompressionAlgorithm", algorithm)
	return convert("decompress", input)
end

function EncodingService.GetDecompressedBufferSize(_: Node, input: buffer, algorithm: any): number?
	Enums.expect("CompressionAlgorithm", algorithm)
	return tonumber((Host.call("decompressedSize", bytes(input))))
end

function EncodingService.ComputeBufferHash(_: Node, input: buffer, algorithm: any): buffer
	return convert("hash", input, Enums.expect("HashAlgorithm", algorithm).Name)
end

function EncodingService.ComputeStringHash(_: Node, input: string, algorithm: any): string
	return Host.call("hash", Box.text(input), Enums.expect("HashAlgorithm", algorithm).Name)
end

local HttpService = Classes.methods("HttpService")

function HttpService.JSONEncode(_: Node, value: any): string
	return Json.encode(value)
end

function HttpService.JSONDecode(_: Node, text: string): any
	return Json.decode(Box.text(text))
end

function HttpService.GenerateGUID(_: Node, wrapInBraces: boolean?): string
	local guid = string.gsub("xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx", "x", function(): string
		return string.format("%X", math.random(0, 15))
	end)
	return if wrapInBraces == false then guid else `\{{guid}}`
end

function HttpService.UrlEncode(_: Node, text: string): string
	return (
		text:gsub("[^%w_-]", function(character: string): string
			return string.format("%%%02X", character:byte())
		end)
	)
end

for _, method in { "GetAsync", "PostAsync", "RequestAsync" } do
	HttpService[method] = function()
		Box.fail("Http requests are not enabled. Enable via game settings")
	end
end
