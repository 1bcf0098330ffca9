-- Drops a bounded part of what a bucket has kept past its deadline.
--
-- KEYS: the index, the leases, the locks. ARGV: the most to take off the index, and a sample's size.
-- Answers 1 if more is due, and then a sample of the keys that are still listed.

local most, sample = tonumber(ARGV[1]), tonumber(ARGV[2])
local expired = math.min(redis.call('ZCOUNT', KEYS[1], '-inf', math.floor(millis / 60000)), most)
if expired > 0 then
  redis.call('ZREMRANGEBYRANK', KEYS[1], 0, expired - 1)
end
local more = expired == most
for hash = 2, 3 do
  local fields, dropped = redis.call('HRANDFIELD', KEYS[hash], sample, 'WITHVALUES'), 0
  for i = 1, #fields, 2 do
    if struct.unpack('>I8', fields[i + 1]) < millis then
      dropped = dropped + redis.call('HDEL', KEYS[hash], fields[i])
    end
  end
  more = more or dropped * 10 > sample
end
return {more and 1 or 0, unpack(redis.call('ZRANDMEMBER', KEYS[1], sample))}
