-- The limit + 1 rows from an index on.
local first = tonumber(ARGV[3])
return rows(first, first + tonumber(ARGV[4]))
