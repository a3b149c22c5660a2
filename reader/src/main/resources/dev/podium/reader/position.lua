-- A value's place, the ranking's size and the rows around it, all of one moment. Nothing if it is not ranked.
local key, value, around = KEYS[1], ARGV[1], tonumber(ARGV[2])
local rank = redis.call('ZREVRANK', key, value)
if not rank then return {} end
local rows = redis.call('ZREVRANGE', key, math.max(0, rank - around), rank + around, 'WITHSCORES')
return {rank + 1, redis.call('ZCARD', key), rows}
