-- What the other scripts follow. KEYS are the sorted set, the hash of what leads its members, and the counts of rows beyond keep.
-- ARGV starts with flags and keep. The flags are A if the least is first, P if members have prefixes, S if places are shared, K under keep.
local key, flags, keep = KEYS[1], ARGV[1], tonumber(ARGV[2])
local ascending = flags:find('A') ~= nil
local RANK, RANGE = ascending and 'ZRANK' or 'ZREVRANK', ascending and 'ZRANGE' or 'ZREVRANGE'

--- A value's index from 0 and its member, or nothing if it is not among the rows that are kept.
---@param value string
---@return integer?, string?
local function find(value)
  local member = (flags:find('P') and redis.call('HGET', KEYS[2], value) or '') .. value
  local index = redis.call(RANK, key, member)
  if index and index < keep then return index, member end
end

--- How many rows have a better score.
---@param score string
---@return integer
local function ahead(score)
  return ascending and redis.call('ZCOUNT', key, '-inf', '(' .. score) or redis.call('ZCOUNT', key, '(' .. score, '+inf')
end

--- The place from 1 of the row at an index.
---@param index integer
---@param score string
---@return integer
local function place(index, score)
  return 1 + (flags:find('S') and ahead(score) or index)
end

---@param first integer
---@param last integer
---@return [integer, integer, string[]] the first row's index and place, and then members and their scores in turn
local function rows(first, last)
  local found = redis.call(RANGE, key, first, math.min(last, keep - 1), 'WITHSCORES')
  return {first, found[2] and place(first, found[2]) or 0, found}
end

--- The number of all rows, kept or not.
---@return integer
local function size()
  local all = redis.call('ZCARD', key)
  local beyond = flags:find('K') and redis.call('ZRANGE', KEYS[3], 0, -1, 'WITHSCORES') or {}
  for i = 2, #beyond, 2 do all = all + tonumber(beyond[i]) end
  return all
end
