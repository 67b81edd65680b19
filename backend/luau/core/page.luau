--!strict
-- Cuts a stream of bytes into pages that fit a reply. Each page can be decoded alone.

local Codec = require("@core/codec")
local pace = require("@core/pace")

-- next gives the stream's next piece, or nil at its end. It is asked only as far as pages need.
export type Stream = { next: (() -> string?)?, held: string, taken: number }

local FIRST_RATIO_GUESS = 4
local MOST_FRAMES = 8
local LARGEST_FRAME = 2 ^ 21
local WORTH_COMPRESSING = 256

local Page = {}

function Page.stream(next: () -> string?): Stream
	return { next = next, held = "", taken = 0 }
end

function Page.streamOf(text: string): Stream
	return { next = nil, held = text, taken = 0 }
end

local function peek(stream: Stream, count: number): string
	local size = #stream.held - stream.taken
	if size < count and stream.next then
		local pieces = { string.sub(stream.held, stream.taken + 1) }
		while size < count and stream.next do
			local piece = stream.next()
			if piece then
				table.insert(pieces, piece)
				size += #piece
			else
				stream.next = nil
			end
			pace()
		end
		stream.held, stream.taken = table.concat(pieces), 0
	end
	return string.sub(stream.held, stream.taken + 1, stream.taken + count)
end

function Page.ended(stream: Stream): boolean
	return peek(stream, 1) == ""
end

-- Several frames, each sized by the ratio of the last, fill the room without compressing anything twice.
local function takeFrames(stream: Stream, room: number): string
	local frames, ratio = "", FIRST_RATIO_GUESS
	for _ = 1, MOST_FRAMES do
		local piece = peek(stream, math.min(math.floor((room - #frames) * ratio * 0.93), LARGEST_FRAME))
		if piece == "" or (frames == "" and #piece < WORTH_COMPRESSING) then
			break
		end
		local frame = Codec.compress(piece)
		ratio = #piece / #frame
		if #frames + #frame <= room then
			frames ..= frame
			stream.taken += #piece
		end
		pace()
	end
	return frames
end

function Page.take(stream: Stream, characters: number): string
	local room = (characters - 2) // 4 * 3
	local kind, bytes = "z", if Codec.compresses then takeFrames(stream, room) else ""
	if bytes == "" then
		kind, bytes = "r", peek(stream, room)
		stream.taken += #bytes
	end
	return kind .. (if Page.ended(stream) then "." else "+") .. Codec.base64(bytes)
end

function Page.whole(text: string): string
	if Codec.compresses and #text >= WORTH_COMPRESSING then
		return "z." .. Codec.base64(Codec.compress(text))
	end
	return "r." .. Codec.base64(text)
end

return Page
