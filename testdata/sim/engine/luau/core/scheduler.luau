-- The task scheduler and its clock.
local Box = require("core/box")
local Context = require("core/context")
local Switches = require("core/switches")

type Job = { thread: thread, context: Context.Context, arguments: { [any]: any }, due: number, since: number? }

local Scheduler = {
	-- Seconds that the control port has added to every clock.
	skipped = 0,
}

local deferred: { Job } = {}
-- Sorted with the next one due last.
local timers: { Job } = {}

function Scheduler.now(): number
	return os.clock() + Scheduler.skipped
end

function Scheduler.resume(thread: thread, context: Context.Context, ...: any)
	if coroutine.status(thread) ~= "suspended" or (context.world and context.world.closed) then
		return
	end
	local previous = Context.current
	Context.current = context
	Context.agentRan = Context.agentRan or context.identity == "agent"
	local ok, problem = coroutine.resume(thread, ...)
	Context.current = previous
	if not ok then
		assert(context.world, problem).reportError(tostring(problem), debug.traceback(thread))
	end
end

local function newJob(work: any, context: Context.Context, ...: any): Job
	if type(work) ~= "function" and type(work) ~= "thread" then
		Box.fail("invalid argument (function or thread expected)")
	end
	local thread = if type(work) == "thread" then work else coroutine.create(work)
	return { thread = thread, context = context, arguments = table.pack(...), due = 0 }
end

local function run(job: Job)
	if job.since then
		job.arguments = table.pack(Scheduler.now() - job.since)
	end
	Scheduler.resume(job.thread, job.context, table.unpack(job.arguments, 1, job.arguments.n))
end

local function schedule(job: Job, seconds: number?): thread
	job.due = Scheduler.now() + math.max(Switches.seconds("frame"), seconds or 0)
	local position = #timers + 1
	while position > 1 and timers[position - 1].due <= job.due do
		position -= 1
	end
	table.insert(timers, position, job)
	return job.thread
end

function Scheduler.spawnAs(context: Context.Context, work: any, ...: any): thread
	local job = newJob(work, context, ...)
	run(job)
	return job.thread
end

function Scheduler.deferAs(context: Context.Context, work: any, ...: any): thread
	local job = newJob(work, context, ...)
	table.insert(deferred, job)
	return job.thread
end

function Scheduler.wait(seconds: number?): number
	local job = newJob(coroutine.running(), Context.current)
	job.since = Scheduler.now()
	if coroutine.isyieldable() then
		schedule(job, seconds)
	end
	return coroutine.yield()
end

-- Lets other work run, as a yielding method does when it has nothing to wait for.
function Scheduler.yield()
	if coroutine.isyieldable() then
		Scheduler.deferAs(Context.current, coroutine.running())
	end
	coroutine.yield()
end

local function runDeferred()
	while #deferred > 0 do
		local batch = deferred
		deferred = {}
		for _, job in batch do
			run(job)
		end
	end
end

-- Runs all that is due, and returns the seconds until more is, or -1.
function Scheduler.step(): number
	local now = Scheduler.now()
	runDeferred()
	while #timers > 0 and timers[#timers].due <= now do
		run(table.remove(timers) :: Job)
		runDeferred()
	end
	return if #timers > 0 then math.max(0, timers[#timers].due - Scheduler.now()) else -1
end

Scheduler.task = table.freeze({
	wait = Scheduler.wait,
	spawn = function(work: any, ...: any): thread
		return Scheduler.spawnAs(Context.current, work, ...)
	end,
	defer = function(work: any, ...: any): thread
		return Scheduler.deferAs(Context.current, work, ...)
	end,
	delay = function(seconds: number?, work: any, ...: any): thread
		return schedule(newJob(work, Context.current, ...), seconds)
	end,
	cancel = function(thread: thread)
		local status = coroutine.status(thread)
		if status == "running" or status == "normal" then
			Box.fail("cannot cancel a thread that is currently running")
		end
		coroutine.close(thread)
	end,
})

return Scheduler
