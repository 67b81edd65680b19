--!strict
-- The step that sends the viewport's pixels: width, height, then RGBA rows. The image is destroyed on every path.

local Page = require("@core/page")
local Stage = require("@core/stage")

type Call = { nonce: string, room: number }
type Reply = { status: string?, value: any, page: string? }

local PATIENCE = 5

local function screenshot(): string?
	local contentId
	game:GetService("CaptureService"):CaptureScreenshot(function(taken: string)
		contentId = taken
	end)
	local giveUpAt = os.clock() + PATIENCE
	while not contentId and os.clock() < giveUpAt do
		task.wait()
	end
	return contentId
end

local function send(image: EditableImage, pixelsPerRead: number, call: Call): Reply
	local width, height = image.Size.X, image.Size.Y
	local band, top = math.max(pixelsPerRead // width, 1), nil
	local stream = Page.stream(function(): string?
		if not top then
			top = 0
			return string.pack("<I4I4", width, height)
		elseif top >= height then
			return nil
		end
		local rows = image:ReadPixelsBuffer(Vector2.new(0, top), Vector2.new(width, math.min(band, height - top)))
		top += band
		return buffer.tostring(rows)
	end)
	local page = Page.take(stream, call.room)
	return { value = Stage.keep(call.nonce, stream, call.room), page = page }
end

return function(args: { pixelsPerRead: number }, call: Call): Reply
	local contentId = screenshot()
	if not contentId then
		return { status = "noPicture" }
	end
	local image = game:GetService("AssetService"):CreateEditableImageAsync(Content.fromUri(contentId))
	local sent, reply = pcall(send, image, args.pixelsPerRead, call)
	image:Destroy()
	return if sent then reply else error(reply, 0)
end
