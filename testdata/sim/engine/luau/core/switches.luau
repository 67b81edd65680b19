-- The switches, read from Go at most once each time that it calls in.
local Host = require("host")

local Switches = {}

local values: { [string]: string } = {}
local durations: { [string]: number } = {}

function Switches.get(name: string): string
	values[name] = values[name] or Host.call("switch", name)
	return values[name]
end

function Switches.is(name: string, value: string): boolean
	return Switches.get(name) == value
end

function Switches.seconds(name: string): number
	durations[name] = durations[name] or tonumber((Host.call("seconds", name)))
	return durations[name]
end

function Switches.forget()
	table.clear(values)
	table.clear(durations)
end

return Switches
