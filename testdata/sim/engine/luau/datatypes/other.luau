-- DateTime, Content, TweenInfo and Random.
local Box = require("core/box")
local Datatype = require("datatypes/datatype")
local Enums = require("datatypes/enum")
local Host = require("host")
local Scheduler = require("core/scheduler")

type Fields = Datatype.Fields

local DateTime, makeDateTime = Datatype.define("DateTime", {
	text = function(fields: Fields): string
		return tostring(fields.UnixTimestampMillis)
	end,
	methods = {
		ToIsoDate = function(time: any): string
			return os.date("!%Y-%m-%dT%H:%M:%SZ", time.UnixTimestamp)
		end,
	},
})

function DateTime.fromUnixTimestampMillis(millis: number): any
	return makeDateTime({ UnixTimestampMillis = math.floor(millis), UnixTimestamp = millis // 1000 })
end

function DateTime.fromUnixTimestamp(seconds: number): any
	return DateTime.fromUnixTimestampMillis(seconds * 1000)
end

function DateTime.now(): any
	return DateTime.fromUnixTimestampMillis(tonumber((Host.call("unixMillis"))) + Scheduler.skipped * 1000)
end

function DateTime.fromIsoDate(text: string): any?
	local year, month, day, hour, min, sec = text:match("^(%d+)-(%d+)-(%d+)T(%d+):(%d+):([%d.]+)Z$")
	if not year then
		return nil
	end
	local minute = os.time({ year = year, month = month, day = day, hour = hour, min = min, sec = 0 })
	return DateTime.fromUnixTimestampMillis(minute * 1000 + math.round(sec * 1000))
end

local Content, makeContent = Datatype.define("Content", {
	text = function(fields: Fields): string
		return `Content\{SourceType={fields.SourceType.Name}, Uri={fields.Uri}}`
	end,
	getters = {
		Uri = function(fields: Fields): string?
			return fields.Uri
		end,
		Object = function(fields: Fields): any?
			return fields.Object
		end,
	},
})

Content.none = makeContent({ SourceType = Enums.global.ContentSourceType.None })

function Content.fromUri(uri: string): any
	if Box.text(uri) == "" then
		return Content.none
	end
	return makeContent({ SourceType = Enums.global.ContentSourceType.Uri, Uri = uri })
end

local TweenInfo, makeTweenInfo = Datatype.define("TweenInfo", {
	text = function(fields: Fields): string
		return `Time:{fields.Time} DelayTime:{fields.DelayTime} RepeatCount:{fields.RepeatCount}`
	end,
})

function TweenInfo.new(time: number?, style: any?, direction: any?, repeats: number?, ...: any): any
	local reverses, delayTime = ...
	return makeTweenInfo({
		Time = Datatype.float32(time or 1),
		EasingStyle = Enums.expect("EasingStyle", style or "Quad"),
		EasingDirection = Enums.expect("EasingDirection", direction or "Out"),
		RepeatCount = repeats or 0,
		Reverses = reverses or false,
		DelayTime = Datatype.float32(delayTime),
	})
end

-- A Lehmer generator: a seed repeats its numbers, though they are not Roblox's.
local MODULUS = 2147483647

local function nextFraction(random: any): number
	local state = Datatype.fields(random, "Random")
	state[1] = state[1] * 48271 % MODULUS
	return state[1] / MODULUS
end

local Random, makeRandom = Datatype.define("Random", {
	text = function(): string
		return "Random"
	end,
	methods = {
		NextNumber = function(random: any, min: number?, max: number?): number
			return math.lerp(min or 0, max or 1, nextFraction(random))
		end,
		NextInteger = function(random: any, min: number, max: number): number
			return min + math.floor(nextFraction(random) * (max - min + 1))
		end,
	},
})

function Random.new(seed: number?): any
	local start = math.floor(seed or math.random(MODULUS)) % MODULUS
	return makeRandom({ (start * 69069 + 1e9) % (MODULUS - 1) + 1 })
end
