-- SerializationService. The buffer starts as an rbxm file does, but the rest is the simulator's own format.
local Box = require("core/box")
local Classes = require("instance/classes")
local Context = require("core/context")
local Datatype = require("datatypes/datatype")
local Enums = require("datatypes/enum")
local Host = require("host")
local Node = require("instance/node")
local Scheduler = require("core/scheduler")

type Node = Node.Node

local MAGIC = "<roblox!\137\255\r\n\26\n"

-- Each value is the name of its type and then its data. An instance is its number, or 0 if it was left out.
local function write(value: any, numbers: { [Node]: number }, out: { string })
	local kind = Box.typeof(value)
	table.insert(out, string.pack("z", kind))
	if kind == "table" then
		for key, item in value do
			write(key, numbers, out)
			write(item, numbers, out)
		end
		write(nil, numbers, out)
	elseif kind == "Instance" or kind == "number" then
		table.insert(out, string.pack("d", if kind == "number" then value else numbers[Box.of[value]] or 0))
	elseif kind == "Vector3" then
		table.insert(out, string.pack("fff", value.x, value.y, value.z))
	elseif Datatype.makers[kind] then
		write(Box.of[value].fields, numbers, out)
	else
		table.insert(out, string.pack("s4", tostring(value)))
	end
end

local function reader(data: string, nodes: { Node }): () -> any
	local position = 1
	local function take(format: string): any
		local value
		value, position = string.unpack(format, data, position)
		return value
	end
	local function read(): any
		local kind = take("z")
		if kind == "table" then
			local result = {}
			for key in read do
				result[key] = read()
			end
			return result
		elseif kind == "number" then
			return take("d")
		elseif kind == "Instance" then
			local node = nodes[take("d")]
			return node and node.proxy
		elseif kind == "Vector3" then
			return vector.create(take("f"), take("f"), take("f"))
		elseif Datatype.makers[kind] then
			return Datatype.makers[kind](read())
		end
		local text = take("s4")
		if kind == "EnumItem" then
			return Enums.expect(text:match("^Enum%.(%w+)%.(.+)$"))
		end
		return if kind == "string" then text elseif kind == "boolean" then text == "true" else nil
	end
	return read
end

local function collect(node: Node, nodes: { Node }, numbers: { [Node]: number })
	if node.properties.Archivable ~= false then
		table.insert(nodes, node)
		numbers[node] = #nodes
		for _, child in node.children do
			collect(child, nodes, numbers)
		end
	end
end

local function checkCapability(method: string)
	if Context.current.identity == "script" or Context.withholds("plugin-api") then
		Context.deny("call", method, "PluginOrOpenCloud")
	end
	Scheduler.yield()
end

local SerializationService = Classes.methods("SerializationService")

function SerializationService.SerializeInstancesAsync(_: Node, instances: { any }): buffer
	checkCapability("SerializeInstancesAsync")
	local nodes, numbers = {}, {}
	for _, instance in Box.expect(instances, "table") do
		if not Classes.list("CreatableInstances")[instance.ClassName] then
			Box.fail(`{instance.ClassName} cannot be serialized, because it is a service or is not creatable`)
		end
		collect(Node.from(instance), nodes, numbers)
	end
	local classNames, states, out = {}, {}, {}
	for index, node in nodes do
		classNames[index] = node.class.name
		states[index] = {
			name = node.name,
			parent = numbers[node.parent],
			properties = node.properties,
			attributes = node.attributes,
			tags = node.tags,
		}
	end
	write(classNames, numbers, out)
	write(states, numbers, out)
	return buffer.fromstring(MAGIC .. Host.call("compress", table.concat(out), 1))
end

function SerializationService.DeserializeInstancesAsync(_: Node, input: buffer): { any }
	checkCapability("DeserializeInstancesAsync")
	local data = buffer.tostring(Box.expect(input, "buffer"))
	if data:sub(1, #MAGIC) ~= MAGIC then
		Box.fail("The buffer does not hold serialized instances")
	end
	local nodes, roots = {}, {}
	local read = reader(Host.call("decompress", data:sub(#MAGIC + 1)), nodes)
	for index, className in read() do
		nodes[index] = Node.new(className)
	end
	for index, state in ipairs(read()) do
		local node = nodes[index]
		node.name, node.properties, node.attributes, node.tags =
			state.name, state.properties, state.attributes, state.tags
		node.parent = nodes[state.parent]
		table.insert(if node.parent then node.parent.children else roots, node)
	end
	return Node.proxies(roots)
end
