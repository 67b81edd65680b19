local Format = {}

-- 1234567 → "1,234,567"
function Format.commas(amount: number): string
	local grouped = tostring(amount):reverse():gsub("(%d%d%d)", "%1,"):reverse()
	return (grouped:gsub("^,", ""))
end

return Format
