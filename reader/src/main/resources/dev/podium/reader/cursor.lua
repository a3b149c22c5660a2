-- What the scripts that go on from an earlier page share.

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

--- The index from 0 of the first row that ranks below (score, member), whether or not that row is still there.
---@param score string
---@param member string
---@return integer
local function below(score, member)
  if tonumber(redis.call('ZSCORE', key, member)) == tonumber(score) then return redis.call(RANK, key, member) + 1 end
  -- The row has moved, so search its ties for the index where it stood.
  local first = ahead(score)
  local past = first + redis.call('ZCOUNT', key, score, score)
  while first < past do
    local middle = math.floor((first + past) / 2)
    if less(redis.call(RANGE, key, middle, middle)[1], member) ~= ascending then past = middle else first = middle + 1 end
  end
  return first
end

