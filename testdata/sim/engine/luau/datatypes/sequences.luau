-- NumberRange, NumberSequence, ColorSequence and their keypoints.
local Box = require("core/box")
local Datatype = require("datatypes/datatype")

type Fields = Datatype.Fields

local float32 = Datatype.float32
local MAX_KEYPOINTS = 20

local NumberRange, makeRange = Datatype.define("NumberRange", {
	text = function(fields: Fields): string
		return string.format("%g %g ", fields.Min, fields.Max)
	end,
})

function NumberRange.new(min: number, max: number?): any
	if float32(max or min) < float32(min) then
		Box.fail("NumberRange: invalid range")
	end
	return makeRange({ Min = float32(min), Max = float32(max or min) })
end

local NumberKeypoint, makeNumberKeypoint = Datatype.define("NumberSequenceKeypoint", {
	text = function(fields: Fields): string
		return string.format("%g %g %g ", fields.Time, fields.Value, fields.Envelope)
	end,
})

function NumberKeypoint.new(time: number, value: number, envelope: number?): any
	return makeNumberKeypoint({ Time = float32(time), Value = float32(value), Envelope = float32(envelope) })
end

local ColorKeypoint, makeColorKeypoint = Datatype.define("ColorSequenceKeypoint", {
	text = function(fields: Fields): string
		return string.format("%g %g %g %g 0 ", fields.Time, fields.Value.R, fields.Value.G, fields.Value.B)
	end,
})

function ColorKeypoint.new(time: number, color: any): any
	return makeColorKeypoint({ Time = float32(time), Value = Box.expect(color, "Color3") })
end

local function checkKeypoints(kind: string, keypoints: { any })
	if #keypoints < 2 or #keypoints > MAX_KEYPOINTS then
		Box.fail(`{kind}: requires at least 2 and at most {MAX_KEYPOINTS} keypoints`)
	end
	for index, keypoint in keypoints do
		Box.expect(keypoint, kind .. "Keypoint")
		if index > 1 and keypoint.Time < keypoints[index - 1].Time then
			Box.fail(`{kind}: all keypoints must be ordered by time`)
		end
	end
	if keypoints[1].Time ~= 0 or keypoints[#keypoints].Time ~= 1 then
		Box.fail(`{kind} must start at time=0.0 and end at time=1.0`)
	end
end

for kind, Keypoint in { NumberSequence = NumberKeypoint, ColorSequence = ColorKeypoint } do
	local Sequence, make = Datatype.define(kind, {
		text = function(fields: Fields): string
			return string.format(string.rep("%*", #fields.Keypoints), table.unpack(fields.Keypoints))
		end,
	})
	function Sequence.new(first: any, last: any?): any
		local keypoints = if type(first) == "table"
			then table.clone(first)
			else { Keypoint.new(0, first), Keypoint.new(1, last or first) }
		checkKeypoints(kind, keypoints)
		return make({ Keypoints = keypoints })
	end
end
