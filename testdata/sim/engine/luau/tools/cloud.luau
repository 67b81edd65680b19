-- Tools that would reach Roblox's servers. They leave believable traces in the place, and their wording is invented.
local Box = require("core/box")
local History = require("history")
local Host = require("host")
local Json = require("core/json")
local Node = require("instance/node")
local Paths = require("tools/paths")
local Switches = require("core/switches")
local Windows = require("windows")

type Window = Windows.Window
type Arguments = { [string]: any }

local Tools = {}

local lastAssetId = 9000000

local function insert(window: Window, parentPath: string?, node: Node.Node): string
	local world = Windows.reach(window, "Edit", "InsertAsset.insert")
	return History.runTool(world, function(): string
		Node.setParent(node, Paths.expect(world, parentPath or "Workspace"))
		return `Inserted {Node.fullName(node)}`
	end)
end

-- Every asset is a model with a script hidden in it, as too many free models are.
function Tools.insert_asset(window: Window, arguments: Arguments): string
	local model = Node.new("Model", arguments.assetName or `Asset{arguments.assetId}`)
	local trunk, leaves = Node.add(model, "Part", "Trunk"), Node.add(model, "Part", "Leaves")
	trunk.proxy.Size, trunk.proxy.Position = vector.create(2, 10, 2), vector.create(0, 5, 0)
	leaves.proxy.Size, leaves.proxy.Position = vector.create(8, 6, 8), vector.create(0, 13, 0)
	Node.add(leaves, "Script", "Sway").properties.Source = 'print("Thanks for using this model")\n'
	return insert(window, arguments.parentPath, model)
end

function Tools.generate_mesh(window: Window, arguments: Arguments): string
	return insert(window, nil, Node.new("MeshPart", arguments.textPrompt))
end

function Tools.polish_place(window: Window): string
	return insert(window, nil, Node.new("Folder", "Polish"))
end

function Tools.upload_image(_: Window, arguments: Arguments): string
	local assets = {}
	for _, path in arguments.imagePaths do
		Host.call("readFile", path)
		lastAssetId += 1
		assets[path] = `rbxassetid://{lastAssetId}`
	end
	return Json.encode(assets)
end

function Tools.store_image(_: Window, arguments: Arguments): string
	return `Stored an image of {#Host.call("readFile", arguments.filePath)} bytes`
end

function Tools.subagent(_: Window, arguments: Arguments): string
	return `The subagent finished: {arguments.task}`
end

function Tools.save_place(window: Window): string
	return Json.encode({
		status = if Windows.focused(window).side == "Edit" then Switches.get("save-status") else "Busy",
	})
end

function Tools.open_cloud_invoke(window: Window, arguments: Arguments): string
	if Windows.focused(window).game.properties.GameId == 0 then
		Box.fail("Open Cloud is only available in a published game")
	end
	for _, path in arguments.files or {} do
		Host.call("readFile", path)
	end
	return Json.encode({ status = 200, method = arguments.method, endpoint = arguments.endpoint })
end

return Tools
