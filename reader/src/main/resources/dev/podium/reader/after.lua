-- The limit + 1 rows that rank below (metric, value), whether or not that row is still there.
local key, metric, value, limit = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3])

--- Lua's own < follows the server's locale, while a sorted set orders by bytes.
---@param a string
---@param b string
---@return boolean
local function less(a, b)
  for i = 1, math.min(#a, #b) do
    local x, y = a:byte(i), b:byte(i)
    if x ~= y then return x < y end
  end
  return #a < #b
end

local first
if tonumber(redis.call('ZSCORE', key, value)) == tonumber(metric) then
  first = redis.call('ZREVRANK', key, value) + 1
else
  -- The row has moved, so search its ties for the place where it stood.
  first = redis.call('ZCOUNT', key, '(' .. metric, '+inf')
  local past = first + redis.call('ZCOUNT', key, metric, metric)
  while first < past do
    local middle = math.floor((first + past) / 2)
    if less(redis.call('ZREVRANGE', key, middle, middle)[1], value) then past = middle else first = middle + 1 end
  end
end
return redis.call('ZREVRANGE', key, first, first + limit, 'WITHSCORES')
