-- The Luau half of the bridge to Go. It provides require, and the module "host".
local callGo: (string) -> any = ...

local function pack(...: string | number): buffer
	local values = { ... }
	local size = 0
	for _, value in values do
		size += 4 + #tostring(value)
	end
	local packet, offset = buffer.create(size), 0
	for _, value in values do
		local text = tostring(value)
		buffer.writeu32(packet, offset, #text)
		buffer.writestring(packet, offset + 4, text)
		offset += 4 + #text
	end
	return packet
end

local function receive(size: number): ...string
	if size == 0 then
		return
	end
	local packet = buffer.create(size)
	callGo(tostring(packet))
	local values, offset = {}, 0
	while offset < size do
		local length = buffer.readu32(packet, offset)
		table.insert(values, buffer.readstring(packet, offset + 4, length))
		offset += 4 + length
	end
	return table.unpack(values)
end

local function send(...: string | number): any
	-- The local keeps the packet alive while Go reads it.
	local packet = pack(...)
	local answer = callGo(tostring(packet))
	return answer
end

local Host = {}

function Host.call(name: string, ...: string | number): ...string
	return receive(send(name, ...))
end

function Host.compile(source: string, chunkName: string): (((...any) -> ...any)?, string?)
	local chunk = send("compile", source, chunkName)
	if type(chunk) == "string" then
		return nil, chunk
	end
	return chunk, nil
end

local modules: { [string]: any } = { host = Host }

local function load(name: string): any
	if modules[name] == nil then
		modules[name] = assert(Host.compile(Host.call("source", name), "=engine/" .. name))() or true
	end
	return modules[name]
end
getfenv().require = load

local function dispatch(module: string, name: string, ...: string)
	Host.call("return", load(module)[name](...))
end

return function(size: number)
	dispatch(receive(size))
end
