-- The start of each script that changes entries or leases.
--
-- KEYS: a bucket's index of entries, its index of leases, then each key's entry, lease and lock.
-- ARGV: what the bucket's channels start with, then each key's arguments.
-- Lua's numbers are doubles, so tokens stay strings and instants are split in halves.

local ENTRIES, LEASES, CHANNELS = KEYS[1], KEYS[2], ARGV[1]
local ZERO = '\0\0\0\0\0\0\0\0'
local HEADER = 88

-- The encoded key in the name of an entry. 'entries' is five letters longer than 'e:'.
local function member(at)
  return string.sub(KEYS[at], #ENTRIES - 4)
end

-- A key's entry, lease and lock. An entry or a lease counts only while its index lists it.
local function fetch(at, key)
  local found = redis.call('MGET', KEYS[at], KEYS[at + 1], KEYS[at + 2])
  return found[1] and redis.call('ZSCORE', ENTRIES, key) and found[1],
    found[2] and redis.call('ZSCORE', LEASES, key) and found[2],
    found[3]
end

-- Stores and lists a value. SET comes first: only a script's first write is refused for memory.
local function keep(name, index, key, value, ttl)
  if ttl > 0 then
    redis.call('SET', name, value, 'PX', ttl)
    redis.call('ZADD', index, millis + ttl, key)
  else
    redis.call('SET', name, value)
    redis.call('ZADD', index, '+inf', key)
  end
end

local function drop(name, index, key)
  redis.call('UNLINK', name)
  redis.call('ZREM', index, key)
end

-- Only a hint to those who wait, so its failure does not matter.
local function announceLeaseEnd(key)
  redis.pcall('SPUBLISH', CHANNELS .. 'leases', key)
end

local function isEnvelope(bytes)
  return bytes and #bytes >= HEADER and string.sub(bytes, 1, 3) == 'RC\1'
end

local function tokenOf(entry)
  return isEnvelope(entry) and string.sub(entry, 5, 12) or ZERO
end

-- The nanoseconds until an envelope expires and until its window opens. The signs are exact.
local function timeLeft(envelope, now)
  local start, startLow, length, lengthLow, window, windowLow =
    struct.unpack('>i4I4i4I4i4I4', envelope, 29)
  local high, low = struct.unpack('>i4I4', now)
  high, low = start + length - high, startLow + lengthLow - low
  return high * 2 ^ 32 + low, (high - window) * 2 ^ 32 + (low - windowLow)
end

local function hasValue(entry)
  return isEnvelope(entry) and string.byte(entry, 4) % 2 == 1
end

-- The channels of near caches and of listeners, each false if nobody is subscribed.
-- An error undoes no write, so the permission is checked before any.
local function audience()
  local counts = redis.call('PUBSUB', 'SHARDNUMSUB', CHANNELS .. 'keys', CHANNELS .. 'changes')
  local near, listeners = counts[2] > 0 and counts[1], counts[4] > 0 and counts[3]
  if (near or listeners) and not redis.acl_check_cmd('SPUBLISH', near or listeners, '') then
    error(redis.error_reply('NOPERM to publish on the channels of this cache'))
  end
  return near, listeners
end

local function announceChange(channel, key, before, after, now)
  before = before or ''
  redis.call('SPUBLISH', channel, now .. struct.pack('>I4I4', #key, #before) .. key .. before .. after)
end

-- An entry whose node has listeners must outlast a pause of that node, which reports its expiry.
local function withGrace(ttl, listeners)
  ttl = tonumber(ttl)
  return listeners and ttl > 0 and ttl + 60000 or ttl
end
