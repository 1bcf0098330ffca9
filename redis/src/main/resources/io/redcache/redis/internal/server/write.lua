-- Makes changes, as Change.accepts and Change.resultOver describe.
--
-- Arguments of a key: its terms, the time to live, and the new envelope or '' to delete.
-- Terms: condition (1 byte), option (1), now (8), operand (8), lock owner (8), expected payload.
-- Answer of a key: a status, or the entry that did not meet the condition.

local ROUTINE, ABSENT, HOLDS, TOKEN, LEASE, LINE, HOLDS_ANY = 0, 1, 2, 3, 4, 5, 6
local KEEPS_LIFETIME, KEEPS_LEASE = 1, 2
local MISSED_EARLY, WIDENED, TAGGED = 2, 4, 8

-- What a live entry hands on: its times if they are kept, and its load time if none is given.
local function inherit(live, after, keepsLifetime)
  local load = sub(live, 77, 84)
  if load ~= ZERO and sub(after, 77, 84) == ZERO then
    after = sub(after, 1, 76) .. load .. sub(after, 85)
  end
  if not keepsLifetime then
    return after
  end
  local mask = MISSED_EARLY + WIDENED
  local flags = bit.band(byte(after, 4), 255 - mask) + bit.band(byte(live, 4), mask)
  return 'RC\1' .. string.char(flags) .. sub(after, 5, 28) .. sub(live, 29, 76) .. sub(after, 77)
end

for i = 1, #keys do
  local terms, ttl, after = ARGV[3 * i - 1], ARGV[3 * i], ARGV[3 * i + 1]
  local before, lease = entries[i], leases[i]
  local condition, option, nowHigh, nowLow = decode('>BBi4I4', terms)
  local keepsLifetime, flags = option == KEEPS_LIFETIME, flagsOf(before)
  local status, inWindow = judge(before, flags, nowHigh, nowLow)
  local live = status == OVER_LIVE

  local accepted
  if condition == TOKEN then
    accepted = tokenOf(before) == sub(terms, 11, 18)
  elseif condition == LEASE or condition == LINE then
    local length = condition == LEASE and 8 or 4
    accepted = lease and sub(lease, 18, 17 + length) == sub(terms, 11, 10 + length)
  elseif not live then
    accepted = condition == ROUTINE or condition == ABSENT
  elseif condition ~= ABSENT then
    local handsOn = after ~= '' and keepsLifetime
    local unusual = TAGGED + (handsOn and MISSED_EARLY or after ~= '' and WIDENED or 0)
    accepted = bit.band(flags, unusual) == 0 and not (handsOn and inWindow)
      and (condition ~= HOLDS
        or sub(before, HEADER + 1, HEADER + decode('>I4', before, 85)) == sub(terms, 27))
  end

  if locks[i] and isLockedAgainst(locks[i], sub(terms, 19, 26)) then
    answers[i] = LOCKED
  elseif not accepted then
    answers[i] = before or REFUSED
  else
    if after == '' then
      delete(i)
    else
      after = live and inherit(before, after, keepsLifetime) or after
      if live and keepsLifetime then
        call('SET', KEYS[i + 3], after, 'KEEPTTL')
      else
        store(i, after, ttl)
      end
    end
    if lease and option ~= KEEPS_LEASE then
      endLease(i)
    end
    if near then
      call('SPUBLISH', near, 'k' .. keys[i])
    end
    if listeners and (before or after ~= '') then
      announce(i, after, sub(terms, 3, 10))
    end
    answers[i] = status
  end
end
return answers
