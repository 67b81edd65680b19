-- Tools that play the game. There is no physics or layout: the character jumps, and a click needs an instance_path.
local Box = require("core/box")
local Enums = require("datatypes/enum")
local Node = require("instance/node")
local Paths = require("tools/paths")
local Replication = require("replication")
local Scheduler = require("core/scheduler")
local Windows = require("windows")
local World = require("world")

type Arguments = { [string]: any }

local Tools = {}

local function pause(action: Arguments)
	local milliseconds = action.wait_time_ms or 0
	if milliseconds < 0 or milliseconds > 10000 then
		Box.fail("wait_time_ms must be between 0 and 10000")
	end
	Scheduler.wait(milliseconds / 1000)
end

-- Paths may start at LocalPlayer.
local function target(client: World.World, path: string): Node.Node
	local player = client.services.Players.properties.LocalPlayer
	return Paths.expect(client, (path:gsub("^LocalPlayer", `Players.{player}`)))
end

local function send(client: World.World, inputType: string, keyCode: any, state: "Begin" | "End" | "Change")
	local input = Node.new("InputObject")
	input.properties.UserInputType = Enums.global.UserInputType[inputType]
	input.properties.UserInputState = Enums.global.UserInputState[state]
	input.properties.KeyCode = keyCode
	local event = ({ Begin = "InputBegan", End = "InputEnded", Change = "InputChanged" })[state]
	Node.fire(client.services.UserInputService, event, input.proxy, false)
	Scheduler.yield()
end

function Tools.user_keyboard_input(window: Windows.Window, arguments: Arguments): string
	local client = Windows.reach(window, "Client", "UserKeyboardInput.send")
	for _, action in arguments.actions do
		if action.action == "wait" then
			pause(action)
		elseif action.action == "textInput" then
			local box = action.instance_path and target(client, action.instance_path)
			if box then
				box.proxy.Text = action.text_inputs or ""
			end
		else
			local key = Enums.coerce("KeyCode", action.key_code) or Box.fail(`Invalid key_code: {action.key_code}`)
			if action.action ~= "keyUp" then
				send(client, "Keyboard", key, "Begin")
			end
			if action.action ~= "keyDown" then
				send(client, "Keyboard", key, "End")
			end
		end
	end
	return "Success"
end

local function pressButton(client: World.World, action: Arguments, pointedAt: Node.Node?)
	local button = if action.mouse_button == "right" then "MouseButton2" else "MouseButton1"
	if action.action ~= "mouseButtonUp" then
		send(client, button, nil, "Begin")
	end
	if action.action == "mouseButtonDown" then
		return
	end
	if pointedAt then
		Node.fire(pointedAt, button .. "Click")
		Node.fire(pointedAt, if button == "MouseButton1" then "Activated" else "SecondaryActivated")
	end
	send(client, button, nil, "End")
end

function Tools.user_mouse_input(window: Windows.Window, arguments: Arguments): string
	local client = Windows.reach(window, "Client", "UserMouseInput.send")
	local pointedAt = nil
	for _, action in arguments.actions do
		if action.instance_path or action.x then
			pointedAt = action.instance_path and target(client, action.instance_path)
		end
		if action.action == "wait" then
			pause(action)
		elseif action.action:match("^mouseButton") then
			pressButton(client, action, pointedAt)
		else
			send(client, if action.action == "moveTo" then "MouseMovement" else "MouseWheel", nil, "Change")
		end
	end
	return "Success"
end

local function touchWhatOverlaps(client: World.World, root: any)
	for _, part in Node.descendants(client.services.Workspace) do
		if part.class.isA.BasePart and part.proxy ~= root then
			local gap = vector.abs(part.proxy.Position - root.Position) - (part.proxy.Size + root.Size) / 2
			if math.max(gap.x, gap.y, gap.z) <= 0 then
				Node.fire(part, "Touched", root)
				Replication.fire(part, "Touched", root)
			end
		end
	end
end

function Tools.character_navigation(window: Windows.Window, arguments: Arguments): string
	local client = Windows.reach(window, "Client", "CharacterNavigation.navigate")
	local speed = arguments.speed_multiplier or 1
	if speed < 0.1 or speed > 10 then
		Box.fail("speed_multiplier must be between 0.1 and 10")
	elseif not arguments.instance_path and not (arguments.x and arguments.y and arguments.z) then
		Box.fail("Give either x, y and z, or instance_path")
	end
	local player = client.services.Players.properties.LocalPlayer
	local root = player and player.Character and player.Character.PrimaryPart or Box.fail("Character not found")
	local destination = if arguments.instance_path
		then target(client, arguments.instance_path).proxy:GetPivot().Position
		else vector.create(arguments.x, arguments.y, arguments.z)
	-- Moving the Server's copy moves both.
	client.twins[Node.from(root)].proxy.Position = destination
	touchWhatOverlaps(client, root)
	Scheduler.wait()
	return "Success"
end

return Tools
