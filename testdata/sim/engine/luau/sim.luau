-- The `sim` global of the control port: what a test can do that no script can.
local Box = require("core/box")
local Context = require("core/context")
local Editor = require("services/editor")
local Execute = require("execute")
local Node = require("instance/node")
local Permissions = require("instance/permissions")
local Scheduler = require("core/scheduler")

local Sim = {}

-- Text in the editor that has not reached Source; nil discards it.
function Sim.setDraft(script: any, text: string?)
	Editor.script(script).draft = text
end

-- Makes reading the script's text throw, or with false, work again.
function Sim.setUnreadable(script: any, isUnreadable: boolean?)
	Editor.script(script).isUnreadable = isUnreadable ~= false
end

-- Makes any access to the instance throw.
function Sim.setLocked(instance: any)
	Node.from(instance).guard = Permissions.robloxOnly
end

-- Makes the instance a root of Script Sync.
function Sim.setScriptSync(instance: any)
	Node.from(instance).isSyncRoot = true
end

function Sim.setSource(script: any, text: string)
	Node.set(Editor.script(script), "Source", Box.text(text))
end

function Sim.shared(): { [any]: any }
	return Context.current.world.shared
end

-- Runs hook(1), hook(2) and so on before each later execute_luau call; nil stops it.
function Sim.onCall(hook: ((number) -> ())?)
	Execute.beforeCall, Execute.callsSinceHook = hook, 0
end

-- Moves every clock forward, and returns when what fell due has run.
function Sim.advance(seconds: number)
	Scheduler.skipped += seconds
	Scheduler.wait()
end

-- Ctrl+Z.
function Sim.undo()
	Context.current.world.services.ChangeHistoryService.proxy:Undo()
end

-- Every class, enum and datatype member on offer, one a line. A datatype's fields are taken from the samples.
function Sim.listApi(samples: { any }): string
	return require("inventory")(samples)
end

return table.freeze(Sim)
