-- Who is running now, and in which DataModel. Threads and event handlers inherit it from whoever made them.
local Box = require("core/box")
local Switches = require("core/switches")

export type Context = {
	-- "agent" is execute_luau, "tool" another of Studio's tools, "person" the control port, "script" a playtest's.
	identity: "agent" | "tool" | "person" | "script" | "engine",
	world: any?,
}

local Context = {
	engine = { identity = "engine" } :: Context,
	-- Whether an agent's code has run since Go last called in.
	agentRan = false,
}
Context.current = Context.engine

function Context.isAgent(): boolean
	return Context.current.identity == "agent"
end

-- Whether a part of the sandbox keeps something from the running code.
function Context.withholds(switch: string): boolean
	return Context.isAgent() and Switches.is(switch, "off")
end

function Context.deny(action: string, name: string, capability: string): never
	return Box.fail(`The current thread cannot {action} '{name}' (lacking capability {capability})`)
end

function Context.denySandboxed(action: string, name: string): never
	return Box.fail(
		`The current thread cannot {action} '{name}' since '{name}' has additional values for the `
			.. "Capabilities property: LoadUnownedAsset (and 3 more)"
	)
end

return Context
