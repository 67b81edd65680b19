-- RBXScriptSignal and RBXScriptConnection.
local Box = require("core/box")
local Context = require("core/context")
local Scheduler = require("core/scheduler")
local Switches = require("core/switches")

local Signal = {}

export type Signal = Box.Box

local function disconnect(proxy: any)
	local connection = Box.of[proxy]
	if connection.connected then
		connection.connected = false
		local connections = connection.signal.connections
		table.remove(connections, table.find(connections, connection))
	end
end

local connectionMetamethods = {
	__index = function(proxy: any, key: string): any
		if key == "Connected" then
			return Box.of[proxy].connected
		end
		return if key == "Disconnect"
			then disconnect
			else Box.fail(`{key} is not a valid member of RBXScriptConnection`)
	end,
	__tostring = function(): string
		return "Connection"
	end,
}

local methods = {}

function methods.Connect(proxy: any, handler: (...any) -> ()): any
	if type(handler) ~= "function" then
		Box.fail("Attempt to connect failed: Passed value is not a function")
	end
	local signal = Box.of[proxy]
	local connection = Box.new("RBXScriptConnection", connectionMetamethods)
	connection.signal = signal
	connection.handler = handler
	connection.context = Context.current
	connection.connected = true
	table.insert(signal.connections, connection)
	if signal.onConnect then
		signal.onConnect()
	end
	return connection.proxy
end

function methods.Once(proxy: any, handler: (...any) -> ()): any
	local connection
	connection = methods.Connect(proxy, function(...: any)
		disconnect(connection)
		handler(...)
	end)
	return connection
end

function methods.Wait(proxy: any): ...any
	local thread, context = coroutine.running(), Context.current
	methods.Once(proxy, function(...: any)
		Scheduler.resume(thread, context, ...)
	end)
	return coroutine.yield()
end

local signalMetamethods = {
	__index = function(_: any, key: string): any
		return methods[key] or Box.fail(`{key} is not a valid member of RBXScriptSignal`)
	end,
	__tostring = function(proxy: any): string
		return `Signal {Box.of[proxy].name}`
	end,
}

function Signal.new(name: string): Signal
	local signal = Box.new("RBXScriptSignal", signalMetamethods)
	signal.name = name
	signal.connections = {}
	return signal
end

local function deliver(connection: Box.Box, ...: any)
	if connection.connected then
		connection.handler(...)
	end
end

function Signal.fire(signal: Signal, ...: any)
	local start = if Switches.is("signals", "deferred") then Scheduler.deferAs else Scheduler.spawnAs
	for _, connection in table.clone(signal.connections) do
		start(connection.context, deliver, connection, ...)
	end
end

return Signal
