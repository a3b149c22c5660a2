-- The index, the place, the member and the score of each value that is ranked.
local found = {}
for i = 3, #ARGV do
  local index, member = find(ARGV[i])
  if index then
    local score = redis.call('ZSCORE', key, member)
    found[#found + 1] = {index, place(index, score), {member, score}}
  end
end
return found
