--!strict
-- Keeps the pages that one reply cannot hold until they are fetched. They are never saved with the place
-- or replicated, and they remove themselves in case nobody comes for them.

local Page = require("@core/page")

local LIFETIME = 120
local LIFETIME_PER_PAGE = 1

local Stage = {}

local function nameFor(nonce: string): string
	return "StudioSidecar_" .. nonce
end

local function folderFor(nonce: string): Instance?
	local permitted, folder = pcall(function()
		return game:GetService("PluginGuiService"):FindFirstChild(nameFor(nonce))
	end)
	return if permitted then folder else nil
end

local function keepInInstance(nonce: string, number: number, page: string)
	local folder = folderFor(nonce) or Instance.new("Folder")
	local holder = Instance.new("StringValue")
	holder.Name, holder.Archivable, holder.Value = tostring(number), false, page
	folder.Name, folder.Archivable = nameFor(nonce), false
	holder.Parent = folder
	folder.Parent = game:GetService("PluginGuiService")
end

function Stage.release(nonce: string)
	if shared then
		shared[nameFor(nonce)] = nil
	end
	local folder = folderFor(nonce)
	if folder then
		folder:Destroy()
	end
end

-- Keeps one of so many pages, and says whether Studio offers anywhere to keep it.
function Stage.put(nonce: string, number: number, page: string, pages: number): boolean
	if shared then
		shared[nameFor(nonce)] = shared[nameFor(nonce)] or {}
		shared[nameFor(nonce)][number] = page
	elseif not pcall(keepInInstance, nonce, number, page) then
		return false
	end
	if number == 1 then
		task.delay(LIFETIME + LIFETIME_PER_PAGE * pages, Stage.release, nonce)
	end
	return true
end

-- Returns how many pages were kept, which is 0 when Studio offers nowhere to keep them.
function Stage.keep(nonce: string, rest: Page.Stream, room: number): number
	local pages = {}
	while not Page.ended(rest) do
		table.insert(pages, Page.take(rest, room))
	end
	for number, page in pages do
		if not Stage.put(nonce, number, page, #pages) then
			return 0
		end
	end
	return #pages
end

function Stage.page(nonce: string, number: number): string?
	local pages = shared and shared[nameFor(nonce)]
	if pages then
		return pages[number]
	end
	local folder = folderFor(nonce)
	local holder: any = folder and folder:FindFirstChild(tostring(number))
	return holder and holder.Value
end

return Stage
