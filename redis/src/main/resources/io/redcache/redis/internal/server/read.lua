-- KEYS: the index, and an entry. ARGV: its encoded key.

return {redis.call('ZSCORE', KEYS[1], ARGV[1]) and redis.call('GET', KEYS[2])}
