--!strict
-- The step that tries what we assume of Studio's Luau. A probe raises when its assumption does not hold,
-- and may return a word on what it found. None changes the place.

export type Verdict = { holds: boolean, detail: string }

local LARGEST_SEARCH = 5000

local function expect(holds: any, otherwise: string)
	if not holds then
		error(otherwise, 0)
	end
end

-- A script of the place if one is near, else one that belongs to no place.
local function anyScript(): any
	local searched = 0
	for _, name in { "ServerScriptService", "ReplicatedStorage", "StarterPlayer" } do
		local queue = game:GetService(name):GetChildren()
		for _, instance in queue do
			if instance:IsA("LuaSourceContainer") then
				return instance
			end
			searched += 1
			if searched < LARGEST_SEARCH then
				local children = instance:GetChildren()
				table.move(children, 1, #children, #queue + 1, queue)
			end
		end
	end
	return Instance.new("ModuleScript")
end

local probes: { [string]: (args: any) -> ...string } = {}

function probes.bytes(args: any)
	expect(#args.payload == args.size, `{#args.payload} of {args.size} bytes arrived`)
	for index = 1, math.min(args.size, 256) do
		expect(string.byte(args.payload, index) == index - 1, `byte {index - 1} was changed on its way in`)
	end
end

function probes.yield()
	task.wait()
end

function probes.debugId(): string
	local id = game:GetDebugId()
	expect(id ~= "" and id == game:GetDebugId(), "it is empty or changes")
	return id
end

function probes.source()
	expect(type(anyScript().Source) == "string", "Source is not text")
end

function probes.editor()
	expect(type(game:GetService("ScriptEditorService"):GetEditorSource(anyScript())) == "string", "it gave no text")
end

function probes.shared()
	expect(shared ~= nil, "shared is nil")
end

function probes.loadstring()
	local chunk: any = loadstring("return 7")
	expect(chunk() == 7, "it ran the code wrongly")
end

function probes.encoding()
	local service = game:GetService("EncodingService")
	local digest = service:ComputeStringHash("abc", Enum.HashAlgorithm.Sha256)
	expect(string.unpack(">I4", digest) == 0xBA7816BF, "its SHA-256 is not raw bytes")
	local packed = service:CompressBuffer(buffer.fromstring("abc"), Enum.CompressionAlgorithm.Zstd, 1)
	expect(buffer.readu32(packed, 0) == 0xFD2FB528, "it does not make a zstd frame")
	expect(buffer.tostring(service:Base64Encode(buffer.fromstring("abc"))) == "YWJj", "its base64 differs")
end

function probes.staging()
	game:GetService("PluginGuiService"):GetChildren()
end

function probes.recording()
	expect(game:GetService("ChangeHistoryService"):IsRecordingInProgress(), "no recording is open during a call")
end

function probes.log(): string
	return `{#game:GetService("LogService"):GetLogHistory()} lines`
end

return function(args: any): { value: { [string]: Verdict } }
	local verdicts = {}
	for _, name in args.probes do
		local holds, detail = pcall(probes[name], args)
		verdicts[name] = { holds = holds, detail = tostring(detail or "") }
	end
	return { value = verdicts }
end
