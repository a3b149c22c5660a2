-- The ranking's size, and if the value is ranked, its index and the rows around it, all of one moment.
local index, around = find(ARGV[3]), tonumber(ARGV[4])
if not index then return {size()} end
return {size(), index, rows(math.max(0, index - around), index + around)}
