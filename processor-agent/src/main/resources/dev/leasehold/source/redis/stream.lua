-- Everything that must be atomic on a stream. KEYS[1] is its metadata hash, and the prefix of its other keys.
-- ARGV[1] names the operation.
local meta = KEYS[1]
local groups = meta .. ':groups'
-- Each sealed partition's count of entries and last id. They outlast the partition's key.
local ends = meta .. ':ends'
-- A stream key whose last id is this takes no more entries, from any client.
local SEALED = '18446744073709551615-18446744073709551615'

local function partition_key(partition)
  return meta .. ':' .. partition
end

local function progress_key(group)
  return meta .. ':group:' .. group
end

local function fields(list)
  local map = {}
  for i = 1, #list, 2 do
    map[list[i]] = list[i + 1]
  end
  return map
end

local function current_generation()
  return string.match(redis.call('HGET', meta, 'generations'), '%S+$')
end

-- The first and last partition of a generation, which is written as first+size.
local function range(generation)
  local first, size = string.match(generation, '(%d+)%+(%d+)')
  return tonumber(first), first + size - 1
end

local function stream_info(key)
  return redis.call('EXISTS', key) == 1 and fields(redis.call('XINFO', 'STREAM', key))
    or { ['entries-added'] = 0, length = 0, ['last-generated-id'] = '0-0' }
end

-- Redis does not undo a script that fails, so operations check every key before their first write.
local function refuse_leftovers(generation)
  local first, last = range(generation)
  for partition = first, last do
    if stream_info(partition_key(partition))['last-generated-id'] == SEALED then
      return redis.error_reply('ERR ' .. partition_key(partition) .. ' is a sealed partition of a deleted stream; delete that key too')
    end
  end
end

local function create_keys(generation)
  local first, last = range(generation)
  for partition = first, last do
    local key = partition_key(partition)
    if redis.call('EXISTS', key) == 0 then
      -- The only way to make a stream key without adding an entry.
      redis.call('XGROUP', 'CREATE', key, 'empty', '$', 'MKSTREAM')
      redis.call('XGROUP', 'DESTROY', key, 'empty')
    end
  end
end

local operations = {}

-- format, id, partitions, retention. Run again, it restores partition keys that were deleted.
function operations.create()
  if redis.call('EXISTS', meta) == 0 then
    local refusal = refuse_leftovers('0+' .. ARGV[4])
    if refusal then
      return refusal
    end
    redis.call('HSET', meta, 'format', ARGV[2], 'id', ARGV[3], 'generations', '0+' .. ARGV[4], 'retention-ms', ARGV[5])
    redis.call('DEL', groups, ends)
  elseif range(current_generation()) == 0 and current_generation() ~= '0+' .. ARGV[4] then
    return 0
  end
  create_keys(current_generation())
  return 1
end

-- id, the generation to seal, the one to open.
function operations.resize()
  if redis.call('HGET', meta, 'id') ~= ARGV[2] or current_generation() ~= ARGV[3] then
    return 0
  end
  local refusal = refuse_leftovers(ARGV[4])
  if refusal then
    return refusal
  end
  local first, last = range(ARGV[3])
  local final = {}
  for partition = first, last do
    local info = stream_info(partition_key(partition))
    final[partition] = string.format('%.0f %s', info['entries-added'], info['last-generated-id'])
  end
  create_keys(ARGV[3])
  create_keys(ARGV[4])
  for partition = first, last do
    redis.call('HSET', ends, partition, final[partition])
    redis.call('XSETID', partition_key(partition), SEALED)
  end
  redis.call('HSET', meta, 'generations', redis.call('HGET', meta, 'generations') .. ' ' .. ARGV[4])
  -- Ends every reader's wait.
  redis.call('XADD', meta .. ':resizes', 'MAXLEN', 1, '*', 'generation', ARGV[4])
  return 1
end

-- generation, then for each event: partition, number of arguments, the fields and values.
function operations.append()
  if current_generation() ~= ARGV[2] then
    return 0
  end
  local keys = {}
  local i = 3
  while i <= #ARGV do
    if not keys[ARGV[i]] then
      keys[ARGV[i]] = partition_key(ARGV[i])
      if redis.call('TYPE', keys[ARGV[i]]).ok ~= 'stream' then
        return redis.error_reply('ERR the key of partition ' .. ARGV[i] .. ' was deleted; run `leasehold stream create` again')
      end
    end
    i = i + 2 + ARGV[i + 1]
  end
  i = 3
  while i <= #ARGV do
    local last = i + 1 + ARGV[i + 1]
    redis.call('XADD', keys[ARGV[i]], '*', unpack(ARGV, i + 2, last))
    i = last + 1
  end
  return 1
end

-- partitions. Returns the stream's id, then for each: entries ever added, entries left, the last entry's id.
function operations.bounds()
  local answer = { redis.call('HGET', meta, 'id') }
  for i = 2, #ARGV do
    local info = stream_info(partition_key(ARGV[i]))
    if not info['entries-added'] then
      return redis.error_reply('ERR Leasehold needs Redis 7 or later')
    end
    local added, last_id = string.match(redis.call('HGET', ends, ARGV[i]) or '', '(%d+) (.+)')
    if added and info['length'] > 0 then
      -- A reader could never reach a last entry that was removed with XDEL, and no later one will come.
      last_id = info['last-entry'][1]
    end
    answer[i] = { tonumber(added or info['entries-added']), info['length'], last_id or info['last-generated-id'] }
  end
  return answer
end

-- group, then pairs of partition and position.
function operations.record()
  if redis.call('SADD', groups, ARGV[2]) == 1 then
    redis.call('DEL', progress_key(ARGV[2]))
  end
  for i = 3, #ARGV, 2 do
    redis.call('HSET', progress_key(ARGV[2]), ARGV[i], ARGV[i + 1])
  end
  return 1
end

function operations.forget()
  redis.call('DEL', progress_key(ARGV[2]))
  return redis.call('SREM', groups, ARGV[2])
end

function operations.retain()
  return redis.call('HSET', meta, 'retention-ms', ARGV[2])
end

-- partition, most entries to delete.
function operations.trim()
  local names = redis.call('SMEMBERS', groups)
  local now = redis.call('TIME')
  local ms, seq = now[1] * 1000 + math.floor(now[2] / 1000) - redis.call('HGET', meta, 'retention-ms') + 1, 0
  if #names == 0 or ms <= 0 then
    return 0
  end
  local id = redis.call('HGET', meta, 'id')
  for _, group in ipairs(names) do
    local position = redis.call('HGET', progress_key(group), ARGV[2]) or ''
    local stream_id, passed_ms, passed_seq = string.match(position, '@(.+)%.(%d+)-(%d+)$')
    if stream_id ~= id then
      return 0
    end
    passed_ms, passed_seq = tonumber(passed_ms), tonumber(passed_seq)
    if passed_ms < ms or (passed_ms == ms and passed_seq < seq) then
      ms, seq = passed_ms, passed_seq + 1
    end
  end
  -- An exact trim takes no limit, so whole nodes go first, in steps that keep Redis responsive.
  local key, keep_from = partition_key(ARGV[2]), string.format('%.0f-%.0f', ms, seq)
  local deleted = redis.call('XTRIM', key, 'MINID', '~', keep_from, 'LIMIT', ARGV[3])
  return deleted > 0 and deleted or redis.call('XTRIM', key, 'MINID', keep_from)
end

-- Removes the oldest generation and returns it, if it is sealed and empty and the stream has a group.
function operations.clean()
  local oldest, others = string.match(redis.call('HGET', meta, 'generations'), '^(%S+) (.+)')
  local names = redis.call('SMEMBERS', groups)
  if not oldest or #names == 0 then
    return 0
  end
  local first, last = range(oldest)
  for partition = first, last do
    if redis.call('XLEN', partition_key(partition)) > 0 then
      return 0
    end
  end
  for partition = first, last do
    redis.call('DEL', partition_key(partition))
    for _, group in ipairs(names) do
      redis.call('HDEL', progress_key(group), partition)
    end
  end
  redis.call('HSET', meta, 'generations', others)
  return oldest
end

if ARGV[1] ~= 'create' and redis.call('EXISTS', meta) == 0 then
  return false
end
return operations[ARGV[1]]()
