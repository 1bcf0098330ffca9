-- Takes what has outlived its time to live off an index, a bounded number at a time.
-- KEYS: the index. ARGV: that number, and how many of the other keys to sample.
-- Answers how many were taken off, and the sample.

local count = math.min(redis.call('ZCOUNT', KEYS[1], '-inf', millis), tonumber(ARGV[1]))
if count > 0 then
  redis.call('ZREMRANGEBYRANK', KEYS[1], 0, count - 1)
end
return {count, unpack(redis.call('ZRANDMEMBER', KEYS[1], ARGV[2]))}
