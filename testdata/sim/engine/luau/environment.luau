-- The globals that a script, an agent's code or the control port's code sees.
local Box = require("core/box")
local Context = require("core/context")
local Datatypes = require("datatypes/all")
local Enums = require("datatypes/enum")
local Host = require("host")
local Node = require("instance/node")
local Output = require("output")
local Proxy = require("instance/proxy")
local Scheduler = require("core/scheduler")
local World = require("world")

type Globals = { [string]: any }

local Environment = {}

local STANDARD = [[
	assert bit32 buffer coroutine error gcinfo getfenv getmetatable ipairs math newproxy next pairs pcall rawequal rawget
	rawlen rawset select setfenv setmetatable string table tonumber tostring type unpack utf8 vector xpcall _VERSION
]]

local function printer(messageType: string): (...any) -> ()
	return function(...: any)
		local parts = table.pack(...)
		for index = 1, parts.n do
			parts[index] = tostring(parts[index])
		end
		Output.write(Context.current.world, messageType, table.concat(parts, " "))
	end
end

local function traceback(...: any): string
	if type((...)) == "thread" then
		return Output.cleanTrace(debug.traceback(...))
	end
	local message, level = ...
	return Output.cleanTrace(debug.traceback(message, (level or 1) + 1))
end

local function unixTime(date: any?): number
	return if date then os.time(date) else os.time() + Scheduler.skipped // 1
end

local function ignore() end

local function runModule(world: World.World, module: Node.Node): { ok: boolean, value: any }
	local chunk, problem = Environment.compile(world, Node.get(module, "Source"), Node.fullName(module), module)
	local results = if chunk then table.pack(pcall(chunk)) else { false, problem }
	if not results[1] then
		world.reportError(tostring(results[2]), "")
		return { ok = false, value = "Requested module experienced an error while loading" }
	elseif results.n ~= 2 then
		return { ok = false, value = "Module code did not return exactly one value" }
	end
	return { ok = true, value = results[2] }
end

-- A module's result is kept until its DataModel closes, even if its source changes.
local function requireModule(instance: any): any
	local module, world = Box.of[instance], Context.current.world
	if not (module and module.class and module.class.name == "ModuleScript") then
		Box.fail("Attempted to call require with invalid argument(s).")
	elseif Context.withholds("require") then
		Context.denySandboxed("require", module.name)
	end
	if not world.modules[module] then
		world.modules[module] = { loader = coroutine.running() }
		world.modules[module] = runModule(world, module)
	elseif world.modules[module].loader == coroutine.running() then
		Box.fail("Requested module was required recursively")
	end
	while world.modules[module].loader do
		Scheduler.wait()
	end
	local result = world.modules[module]
	return if result.ok then result.value else Box.fail(result.value)
end

local common: Globals = {
	Enum = Enums.global,
	Instance = table.freeze({ new = Proxy.create }),
	debug = table.freeze({ info = debug.info, traceback = traceback, profilebegin = ignore, profileend = ignore }),
	delay = Scheduler.task.delay,
	os = table.freeze({ clock = Scheduler.now, date = os.date, difftime = os.difftime, time = unixTime }),
	print = printer("MessageOutput"),
	require = requireModule,
	spawn = Scheduler.task.defer,
	task = Scheduler.task,
	time = Scheduler.now,
	typeof = Box.typeof,
	wait = Scheduler.wait,
	warn = printer("MessageWarning"),
}

function common.tick(): number
	return Datatypes.DateTime.now().UnixTimestampMillis / 1000
end

for name in STANDARD:gmatch("%S+") do
	common[name] = getfenv()[name]
end
for name, library in Datatypes do
	common[name] = library
end
local inheritCommon = { __index = table.freeze(common), __metatable = "The metatable is locked" }

local function loader(world: World.World, globals: Globals): (string, string?) -> (any, string?)
	return function(source: string, chunkName: string?): (any, string?)
		if Context.current.identity ~= "person" and (world.side ~= "Edit" or Context.withholds("loadstring")) then
			Box.fail("loadstring() is not available")
		end
		local chunk, problem = Host.compile(Box.text(source), chunkName or source)
		if not chunk then
			return nil, problem
		end
		return setfenv(chunk, globals)
	end
end

-- Compiles a chunk with globals of its own, as the running identity may have them.
function Environment.compile(world: World.World, source: string, name: string, script: Node.Node?): (any, string?)
	local chunk, problem = Host.compile(source, "=" .. name)
	if not chunk then
		return nil, problem
	end
	local globals: Globals = {
		game = world.game.proxy,
		workspace = world.services.Workspace.proxy,
		script = script and script.proxy,
	}
	globals.loadstring = loader(world, globals)
	if not Context.withholds("script-globals") then
		globals.shared, globals._G = world.shared, world.globalTable
	end
	return setfenv(chunk, setmetatable(globals, inheritCommon) :: any), nil
end

return Environment
