-- Takes a key's lock. Answers 1 and the entry, or 0.
--
-- KEYS: the index, the entry, the locks.
-- ARGV: the encoded key, the owner, the lock's time to live, and '1' if the caller will try again.
-- A lock is a deadline, an owner, and perhaps the one caller for whom it will be reserved.

local key, owner = ARGV[1], ARGV[2]
local lock = redis.call('HGET', KEYS[3], key) or ''
local holder = lock ~= '' and struct.unpack('>I8', lock) > millis and string.sub(lock, 9, 16)
if holder and holder ~= owner then
  if ARGV[4] == '1' and #lock == 16 then
    redis.call('HSET', KEYS[3], key, lock .. owner)
  end
  return {0}
end
local waiter = holder and string.sub(lock, 17) or ''
redis.call('HSET', KEYS[3], key, struct.pack('>I8', millis + ARGV[3]) .. owner .. waiter)
return {1, redis.call('ZSCORE', KEYS[1], key) and redis.call('GET', KEYS[2])}
