-- Makes changes, as Change.accepts and Change.resultOver describe.
--
-- Arguments of a key: its terms, the time to live, and the new envelope or '' to delete.
-- Terms: condition (1 byte), options (1), operand (8), now (8), lock owner (8), expected payload.
-- Answers of a key: a status, and what was found if that is REFUSED.

local ROUTINE, ABSENT, HOLDS, TOKEN, LEASE, LINE = 0, 1, 2, 3, 4, 5
local KEEPS_LIFETIME, KEEPS_LEASE = 1, 2
local OVER_NOTHING, OVER_LIVE, OVER_EXPIRED, REFUSED, LOCKED = 0, 1, 2, 3, 4
local MISSED_EARLY, WIDENED, TAGGED = 2, 4, 8

local function isRoutine(live, after, keepsLifetime, untilWindow)
  local flags = string.byte(live, 4)
  if after == '' then
    return bit.band(flags, TAGGED) == 0
  elseif keepsLifetime then
    return untilWindow > 0 and bit.band(flags, TAGGED + MISSED_EARLY) == 0
  end
  return bit.band(flags, TAGGED + WIDENED) == 0
end

local function payloadOf(envelope)
  return string.sub(envelope, HEADER + 1, HEADER + struct.unpack('>I4', envelope, 85))
end

-- What a live entry hands on: its times if they are kept, and its load time if none is given.
local function inherit(live, after, keepsLifetime)
  local load = string.sub(after, 77, 84)
  if load == ZERO then
    load = string.sub(live, 77, 84)
  end
  if keepsLifetime then
    local mask = MISSED_EARLY + WIDENED
    local flags = bit.band(string.byte(after, 4), 255 - mask) + bit.band(string.byte(live, 4), mask)
    return 'RC\1' .. string.char(flags) .. string.sub(after, 5, 28) .. string.sub(live, 29, 76)
      .. load .. string.sub(after, 85)
  elseif load ~= ZERO then
    return string.sub(after, 1, 76) .. load .. string.sub(after, 85)
  end
  return after
end

local near, listeners = audience()

local function change(at, terms, ttl, after)
  local condition, options, operand, now, owner = struct.unpack('BBc8c8c8', terms)
  local keepsLifetime = options == KEEPS_LIFETIME
  local key = member(at)
  local before, lease, lock = fetch(at, key)
  if lock and string.sub(lock, 1, 8) ~= owner then
    return LOCKED, false
  end

  local status, live, untilExpiry, untilWindow = OVER_NOTHING, false
  if hasValue(before) then
    untilExpiry, untilWindow = timeLeft(before, now)
    live = untilExpiry > 0
    status = live and OVER_LIVE or OVER_EXPIRED
  end

  local accepted
  if condition == TOKEN then
    accepted = tokenOf(before) == operand
  elseif condition == LEASE or condition == LINE then
    local length = condition == LEASE and 8 or 4
    accepted = lease and string.sub(lease, 10, 9 + length) == string.sub(operand, 1, length)
  elseif not live then
    accepted = condition ~= HOLDS
  else
    accepted = condition ~= ABSENT and isRoutine(before, after, keepsLifetime, untilWindow)
      and (condition == ROUTINE or payloadOf(before) == string.sub(terms, 27))
  end
  if not accepted then
    return REFUSED, before
  end

  if after == '' then
    drop(KEYS[at], ENTRIES, key)
  elseif live and keepsLifetime then
    after = inherit(before, after, true)
    redis.call('SET', KEYS[at], after, 'KEEPTTL')
  else
    after = live and inherit(before, after, false) or after
    keep(KEYS[at], ENTRIES, key, after, withGrace(ttl, listeners))
  end
  if lease and options ~= KEEPS_LEASE then
    drop(KEYS[at + 1], LEASES, key)
    announceLeaseEnd(key)
  end
  if near then
    redis.call('SPUBLISH', near, 'k' .. key)
  end
  if listeners and (before or after ~= '') then
    announceChange(listeners, key, before, after, now)
  end
  return status, false
end

local answers = {}
for i = 1, (#KEYS - 2) / 3 do
  local at = 3 * i
  answers[2 * i - 1], answers[2 * i] = change(at, ARGV[at - 1], ARGV[at], ARGV[at + 1])
end
return answers
