-- Takes a key's lock. Answers 1 and the entry, or 0.
--
-- KEYS: the index of entries, the entry, the lock.
-- ARGV: the encoded key, the owner, the lock's time to live, and '1' if the caller will try again.
-- A lock holds its owner, and then the one caller for whom it will be reserved.

local lock = redis.call('GET', KEYS[3])
if not lock then
  redis.call('SET', KEYS[3], ARGV[2], 'PX', ARGV[3])
elseif string.sub(lock, 1, 8) == ARGV[2] then
  redis.call('PEXPIRE', KEYS[3], ARGV[3])
else
  if ARGV[4] == '1' and #lock == 8 then
    redis.call('APPEND', KEYS[3], ARGV[2])
  end
  return {0}
end
return {1, redis.call('ZSCORE', KEYS[1], ARGV[1]) and redis.call('GET', KEYS[2])}
