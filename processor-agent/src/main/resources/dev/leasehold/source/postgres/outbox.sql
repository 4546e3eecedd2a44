-- The Leasehold outbox, format 1, for PostgreSQL 13 or later. Run it once, in the schema that producers and consumers
-- have on their search path.
--
-- Appends only insert, so they never wait for each other. Ids alone cannot be followed, because a smaller id may
-- commit later. Instead readers sequence each partition: the events that became visible between two snapshots get the
-- next offsets, in id order. That takes one insert per batch and no write per event, and waits for no transaction.

create table leasehold_schema (
    format int not null,
    -- Added to transaction ids, which begin anew when a dump is restored elsewhere. See leasehold_tx_shift.
    tx_shift bigint not null,
    shifted_in uuid
);
insert into leasehold_schema values (1, 0, null);

-- Differs in every copy made by a dump, which holds a materialized view's query and not its row.
create materialized view leasehold_copy as select gen_random_uuid() as id;

create table leasehold_streams (
    stream int generated always as identity primary key,
    name text not null unique,
    id text not null,
    -- The current generation.
    first_partition int not null,
    partitions int not null,
    retention interval not null
);

create table leasehold_partitions (
    stream int references leasehold_streams on delete cascade,
    partition int,
    -- The first partition of its generation, or -1 once that has been cleaned up.
    generation int not null,
    -- How many of its events have been trimmed.
    start_offset bigint not null default 0,
    primary key (stream, partition)
);

-- Ids must follow the order of the appends, so the sequence must not cache.
create sequence leasehold_event_ids cache 1;

create table leasehold_events (
    id bigint not null,
    tx bigint not null,
    appended_at timestamptz not null default clock_timestamp(),
    stream int not null,
    partition int not null,
    key text,
    value bytea not null,
    -- Names and values in turn.
    headers text[],
    primary key (stream, partition, id)
);
create index leasehold_events_by_tx on leasehold_events (stream, partition, tx);

-- A batch is the events with ids first_id to last_id whose transactions are visible in the snapshot (upto_xmax,
-- upto_running) but not in (after_xmax, after_running).
create table leasehold_batches (
    stream int,
    partition int,
    start_offset bigint not null,
    end_offset bigint,
    first_id bigint not null,
    last_id bigint not null,
    bytes bigint not null,
    newest timestamptz not null,
    after_xmax bigint not null,
    after_running bigint[] not null,
    upto_xmax bigint not null,
    upto_running bigint[] not null,
    primary key (stream, partition, end_offset),
    -- Fails a reader that numbers from an old snapshot, as it can where a pooler has changed its isolation level.
    unique (stream, partition, start_offset)
);

create table leasehold_groups (
    stream int references leasehold_streams on delete cascade,
    name text,
    primary key (stream, name)
);

create table leasehold_progress (
    stream int,
    name text,
    partition int,
    passed bigint not null,
    primary key (stream, name, partition),
    foreign key (stream, name) references leasehold_groups on delete cascade
);

-- Whoever first notices that this is a restored copy moves all later transaction ids past the stored ones.
create function leasehold_tx_shift() returns bigint language plpgsql as $$
declare
    shift bigint;
begin
    select tx_shift into shift from leasehold_schema where shifted_in = (select id from leasehold_copy);
    if not found then
        update leasehold_schema
           set shifted_in = (select id from leasehold_copy),
               tx_shift = 1 + greatest(tx_shift, (select max(tx) from leasehold_events),
                                       (select max(upto_xmax) from leasehold_batches))
         where shifted_in is distinct from (select id from leasehold_copy);
        select tx_shift into strict shift from leasehold_schema;
    end if;
    return shift;
end $$;

create function leasehold_stream(stream_name text) returns leasehold_streams language plpgsql as $$
declare
    s leasehold_streams;
begin
    select * into s from leasehold_streams where name = stream_name;
    if not found then
        raise 'stream "%" does not exist; create it with `leasehold stream create`', stream_name using errcode = 'LH001';
    end if;
    return s;
end $$;

create function leasehold_create(stream_name text, partition_count int, keep interval default '7 days')
returns void language plpgsql as $$
begin
    if (partition_count between 1 and 100000) is not true then
        raise 'a stream has 1 to 100000 partitions, not %', partition_count;
    end if;
    perform leasehold_tx_shift();
    with created as (
        insert into leasehold_streams (name, id, first_partition, partitions, retention)
        values (stream_name, left(gen_random_uuid()::text, 8), 0, partition_count, keep)
        on conflict (name) do nothing
        returning stream)
    insert into leasehold_partitions (stream, partition, generation)
    select stream, generate_series(0, partition_count - 1), 0 from created;
end $$;

-- The stream, whose current generation cannot be sealed until the calling transaction ends.
create function leasehold_hold(stream_name text) returns leasehold_streams language plpgsql as $$
begin
    perform pg_advisory_xact_lock_shared(1818583411, hashtext(stream_name));
    if current_setting('transaction_isolation') <> 'read committed' then
        -- This snapshot may be older than a seal. Locking the row then fails, instead of appending behind the seal.
        perform from leasehold_streams where name = stream_name for share;
    end if;
    return leasehold_stream(stream_name);
end $$;

-- Kafka's murmur2 with the sign bit cleared. Products are reduced to 32 bits, which keeps them within bigint.
create function leasehold_hash(key text) returns int language plpgsql immutable strict parallel safe as $$
declare
    data bytea := convert_to(key, 'UTF8');
    size int := length(data);
    m constant bigint := 1540483477;
    low constant bigint := 4294967295;
    h bigint := 2538058380 # size::bigint;
    k bigint;
begin
    for i in 0 .. size - 4 by 4 loop
        k := ((get_byte(data, i) + get_byte(data, i + 1) * 256 + get_byte(data, i + 2) * 65536
               + get_byte(data, i + 3) * 16777216::bigint) * m) & low;
        h := ((h * m) # ((k # (k >> 24)) * m)) & low;
    end loop;
    if size % 4 > 0 then
        for i in 0 .. size % 4 - 1 loop
            h := h # (get_byte(data, size - size % 4 + i) << (8 * i));
        end loop;
        h := (h * m) & low;
    end if;
    h := ((h # (h >> 13)) * m) & low;
    return (h # (h >> 15)) & 2147483647;
end $$;

create function leasehold_append_bytes(stream_name text, event_key text, event_value bytea, event_headers text[] default null)
returns void language plpgsql as $$
declare
    s leasehold_streams := leasehold_hold(stream_name);
    shift bigint := leasehold_tx_shift();
    event_id bigint := nextval('leasehold_event_ids');
    size bigint := octet_length(event_value) + coalesce(octet_length(event_key), 0)
                   + coalesce(octet_length(array_to_string(event_headers, '')), 0);
begin
    -- Leasehold's own headers have 8 KiB more, so that any event can be passed on.
    if size > 1000000 then
        select size - least(8192, coalesce(sum(octet_length(event_headers[i] || event_headers[i + 1])), 0)) into size
          from generate_series(1, cardinality(event_headers), 2) i where event_headers[i] like 'leasehold-%';
    end if;
    if size > 1000000 then
        raise 'the event takes % bytes, and the limit is 1000000', size;
    end if;
    if event_headers is not null and (array_ndims(event_headers) > 1 or cardinality(event_headers) % 2 = 1
                                      or array_position(event_headers, null) is not null) then
        raise 'headers are names and values in turn, none of them null';
    end if;
    insert into leasehold_events (id, tx, stream, partition, key, value, headers)
    values (event_id, pg_current_xact_id()::text::bigint + shift, s.stream,
            s.first_partition + coalesce(leasehold_hash(event_key), event_id) % s.partitions,
            event_key, event_value, event_headers);
end $$;

-- For producers in any language: select leasehold_append('orders', 'c-17', '{"total": 5}');
create function leasehold_append(stream_name text, event_key text, event_value text, event_headers text[] default null)
returns void language plpgsql as $$
begin
    perform leasehold_append_bytes(stream_name, event_key, convert_to(event_value, 'UTF8'), event_headers);
end $$;

-- Appends events whose partitions were chosen for a generation, unless that generation has been sealed.
create function leasehold_append_routed(
    stream_name text, generation_first int, generation_size int,
    event_partitions int[], event_keys text[], event_values bytea[], event_headers text[])
returns boolean language plpgsql as $$
declare
    s leasehold_streams := leasehold_hold(stream_name);
    shift bigint := leasehold_tx_shift();
    this_tx bigint;
begin
    if (s.first_partition, s.partitions) <> (generation_first, generation_size) then
        return false;
    end if;
    this_tx := pg_current_xact_id()::text::bigint + shift;
    insert into leasehold_events (id, tx, stream, partition, key, value, headers)
    select nextval('leasehold_event_ids'), this_tx, s.stream, e.partition, e.key, e.value, e.headers::text[]
      from unnest(event_partitions, event_keys, event_values, event_headers) with ordinality
           e (partition, key, value, headers, n)
     order by e.n;
    return true;
end $$;

-- Gives offsets to a partition's newly committed events and returns its end. Call it outside other transactions.
-- Statistics lag behind a table that fills and empties, so the planner is held to the index.
create function leasehold_sequence(s int, p int, shift bigint) returns bigint language plpgsql
set enable_seqscan = off set jit = off set work_mem = '32MB' set plan_cache_mode = force_generic_plan as $$
declare
    head bigint;
    seen_xmax bigint;
    seen_running bigint[];
    locked boolean := false;
begin
    loop
        select end_offset, upto_xmax, upto_running into head, seen_xmax, seen_running
          from leasehold_batches where stream = s and partition = p order by end_offset desc limit 1;
        if not found then
            head := 0; seen_xmax := 0; seen_running := '{}';
        end if;
        exit when locked;
        if (select max(tx) from leasehold_events where stream = s and partition = p and tx >= seen_xmax) is null
           and not exists (select from unnest(seen_running) r, lateral (
                               select from leasehold_events where stream = s and partition = p and tx >= r and tx <= r
                                order by tx limit 1) e) then
            return head;
        end if;
        perform from leasehold_partitions where stream = s and partition = p for no key update;
        locked := true;
    end loop;

    -- One statement, so that the rows it sees are exactly those of the snapshot it stores.
    -- Only the sizes leave the scans, so that no value is sorted.
    with sized as not materialized (
        select id, tx, appended_at,
               256 + octet_length(value) + coalesce(octet_length(key), 0) + coalesce(octet_length(headers::text), 0) as bytes
          from leasehold_events where stream = s and partition = p),
    fresh as (
        (select * from sized where tx >= seen_xmax order by tx)
        union all
        select e.* from unnest(seen_running) r, lateral (select * from sized where tx >= r and tx <= r order by tx) e),
    numbered as (
        select id, appended_at, bytes, row_number() over w as n, sum(bytes) over w / 262144 as batch
          from fresh window w as (order by id rows unbounded preceding)),
    added as (
        insert into leasehold_batches
        select s, p, head + min(n) - 1, head + max(n), min(id), max(id), sum(bytes), max(appended_at),
               seen_xmax, seen_running,
               (select pg_snapshot_xmax(pg_current_snapshot())::text::bigint + shift),
               array(select x::text::bigint + shift from pg_snapshot_xip(pg_current_snapshot()) x)
          from numbered group by batch
        returning end_offset)
    select coalesce(max(end_offset), head) into head from added;
    return head;
end $$;

create function leasehold_bounds(stream_name text, wanted int[])
returns table (stream_id text, part int, first_offset bigint, last_offset bigint) language plpgsql as $$
declare
    s leasehold_streams := leasehold_stream(stream_name);
    shift bigint := leasehold_tx_shift();
begin
    stream_id := s.id;
    -- Everyone locks partitions in rising order, so nobody deadlocks.
    for part in select unnest(wanted) order by 1 loop
        first_offset := coalesce((select start_offset from leasehold_partitions where stream = s.stream and partition = part), 0);
        last_offset := leasehold_sequence(s.stream, part, shift);
        return next;
    end loop;
end $$;

-- The batches that follow each offset, partitions in the order given, until the memory limit is reached.
create function leasehold_poll(stream_name text, wanted int[], offsets bigint[], max_events int, max_bytes bigint)
returns table (stream_id text, stream_number int, part int, batch_start bigint, batch_end bigint) language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set plan_cache_mode = force_generic_plan set jit = off as $$
declare
    s leasehold_streams := leasehold_stream(stream_name);
    shift bigint := leasehold_tx_shift();
    behind int[] := '{}';
    w record;
    b record;
begin
    stream_id := s.id;
    stream_number := s.stream;
    for w in select * from unnest(wanted, offsets) with ordinality u (p, passed, n) order by p loop
        if exists (select from leasehold_batches where stream = s.stream and partition = w.p and end_offset > w.passed) then
            behind := behind || w.n::int;
        elsif leasehold_sequence(s.stream, w.p, shift) > w.passed then
            behind := behind || w.n::int;
        end if;
    end loop;
    for w in select wanted[n] as p, offsets[n] as passed from unnest(behind) n order by n loop
        part := w.p;
        for b in select start_offset, end_offset, bytes from leasehold_batches
                  where stream = s.stream and partition = w.p and end_offset > w.passed order by end_offset loop
            batch_start := b.start_offset;
            batch_end := b.end_offset;
            return next;
            max_bytes := max_bytes - b.bytes;
            exit when max_bytes <= 0 or b.end_offset - w.passed >= max_events;
        end loop;
        exit when max_bytes <= 0;
    end loop;
end $$;

-- A batch's events in order. The planner inlines this.
create function leasehold_batch_events(b leasehold_batches) returns setof leasehold_events language sql stable as $$
    select * from leasehold_events e
     where e.stream = b.stream and e.partition = b.partition and e.id between b.first_id and b.last_id
       -- Adding 0 keeps the planner on the primary key.
       and (e.tx + 0 >= b.after_xmax or e.tx + 0 = any (b.after_running))
       and e.tx + 0 < b.upto_xmax and e.tx <> all (b.upto_running)
     order by e.id
$$;

-- Deletes up to 100 of a partition's oldest batches, if every group has passed them and they have outlived the
-- retention period. Returns how many events that was. The newest batch's row stays: sequencing goes on from it.
create function leasehold_trim(stream_name text, p int) returns bigint language plpgsql
set enable_seqscan = off set jit = off as $$
declare
    s leasehold_streams := leasehold_stream(stream_name);
    slowest bigint;
    was bigint;
    start bigint;
    b leasehold_batches;
begin
    select start_offset into was from leasehold_partitions where stream = s.stream and partition = p for no key update;
    select min(coalesce(r.passed, 0)) into slowest
      from leasehold_groups g
      left join leasehold_progress r on (r.stream, r.name, r.partition) = (g.stream, g.name, p)
     where g.stream = s.stream;
    for b in select * from leasehold_batches
              where stream = s.stream and partition = p and end_offset > was and end_offset <= slowest
              order by end_offset limit 100 loop
        exit when b.newest > clock_timestamp() - s.retention;
        delete from leasehold_events
         where stream = s.stream and partition = p and id = any (array(select id from leasehold_batch_events(b)));
        start := b.end_offset;
    end loop;
    if start is null then
        return 0;
    end if;
    delete from leasehold_batches where stream = s.stream and partition = p and end_offset < start;
    update leasehold_partitions set start_offset = start where stream = s.stream and partition = p;
    return start - was;
end $$;

create function leasehold_drop(stream_name text) returns void language plpgsql as $$
declare
    s leasehold_streams := leasehold_stream(stream_name);
begin
    perform pg_advisory_xact_lock(1818583411, hashtext(stream_name));
    delete from leasehold_streams where stream = s.stream;
    delete from leasehold_batches where stream = s.stream;
    delete from leasehold_events where stream = s.stream;
end $$;
