SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE FUNCTION public.leasehold_append(stream_name text, event_key text, event_value text, event_headers text[] DEFAULT NULL::text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
    perform leasehold_append_bytes(stream_name, event_key, convert_to(event_value, 'UTF8'), event_headers);
end $$;
CREATE FUNCTION public.leasehold_append_bytes(stream_name text, event_key text, event_value bytea, event_headers text[] DEFAULT NULL::text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
    s leasehold_streams := leasehold_hold(stream_name);
    shift bigint := leasehold_tx_shift();
    event_id bigint := nextval('leasehold_event_ids');
    size bigint := octet_length(event_value) + coalesce(octet_length(event_key), 0)
                   + coalesce(octet_length(array_to_string(event_headers, '')), 0);
begin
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
CREATE FUNCTION public.leasehold_append_routed(stream_name text, generation_first integer, generation_size integer, event_partitions integer[], event_keys text[], event_values bytea[], event_headers text[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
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
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.leasehold_batches (
    stream integer NOT NULL,
    partition integer NOT NULL,
    start_offset bigint NOT NULL,
    end_offset bigint NOT NULL,
    first_id bigint NOT NULL,
    last_id bigint NOT NULL,
    bytes bigint NOT NULL,
    newest timestamp with time zone NOT NULL,
    after_xmax bigint NOT NULL,
    after_running bigint[] NOT NULL,
    upto_xmax bigint NOT NULL,
    upto_running bigint[] NOT NULL
);
CREATE TABLE public.leasehold_events (
    id bigint NOT NULL,
    tx bigint NOT NULL,
    appended_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    stream integer NOT NULL,
    partition integer NOT NULL,
    key text,
    value bytea NOT NULL,
    headers text[]
);
CREATE FUNCTION public.leasehold_batch_events(b public.leasehold_batches) RETURNS SETOF public.leasehold_events
    LANGUAGE sql STABLE
    AS $$
    select * from leasehold_events e
     where e.stream = b.stream and e.partition = b.partition and e.id between b.first_id and b.last_id
       -- Adding 0 keeps the planner on the primary key.
       and (e.tx + 0 >= b.after_xmax or e.tx + 0 = any (b.after_running))
       and e.tx + 0 < b.upto_xmax and e.tx <> all (b.upto_running)
     order by e.id
$$;
CREATE FUNCTION public.leasehold_bounds(stream_name text, wanted integer[]) RETURNS TABLE(stream_id text, part integer, first_offset bigint, last_offset bigint)
    LANGUAGE plpgsql
    AS $$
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
CREATE FUNCTION public.leasehold_create(stream_name text, partition_count integer, keep interval DEFAULT '7 days'::interval) RETURNS void
    LANGUAGE plpgsql
    AS $$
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
CREATE FUNCTION public.leasehold_drop(stream_name text) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
    s leasehold_streams := leasehold_stream(stream_name);
begin
    perform pg_advisory_xact_lock(1818583411, hashtext(stream_name));
    delete from leasehold_streams where stream = s.stream;
    delete from leasehold_batches where stream = s.stream;
    delete from leasehold_events where stream = s.stream;
end $$;
CREATE FUNCTION public.leasehold_hash(key text) RETURNS integer
    LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
    AS $$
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
CREATE TABLE public.leasehold_streams (
    stream integer NOT NULL,
    name text NOT NULL,
    id text NOT NULL,
    first_partition integer NOT NULL,
    partitions integer NOT NULL,
    retention interval NOT NULL
);
CREATE FUNCTION public.leasehold_hold(stream_name text) RETURNS public.leasehold_streams
    LANGUAGE plpgsql
    AS $$
begin
    perform pg_advisory_xact_lock_shared(1818583411, hashtext(stream_name));
    if current_setting('transaction_isolation') <> 'read committed' then
        -- This snapshot may be older than a seal. Locking the row then fails, instead of appending behind the seal.
        perform from leasehold_streams where name = stream_name for share;
    end if;
    return leasehold_stream(stream_name);
end $$;
CREATE FUNCTION public.leasehold_poll(stream_name text, wanted integer[], offsets bigint[], max_events integer, max_bytes bigint) RETURNS TABLE(stream_id text, stream_number integer, part integer, batch_start bigint, batch_end bigint)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    AS $$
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
CREATE FUNCTION public.leasehold_sequence(s integer, p integer, shift bigint) RETURNS bigint
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET work_mem TO '32MB'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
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
CREATE FUNCTION public.leasehold_stream(stream_name text) RETURNS public.leasehold_streams
    LANGUAGE plpgsql
    AS $$
declare
    s leasehold_streams;
begin
    select * into s from leasehold_streams where name = stream_name;
    if not found then
        raise 'stream "%" does not exist; create it with `leasehold stream create`', stream_name using errcode = 'LH001';
    end if;
    return s;
end $$;
CREATE FUNCTION public.leasehold_trim(stream_name text, p integer) RETURNS bigint
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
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
CREATE FUNCTION public.leasehold_tx_shift() RETURNS bigint
    LANGUAGE plpgsql
    AS $$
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
CREATE MATERIALIZED VIEW public.leasehold_copy AS
 SELECT gen_random_uuid() AS id
  WITH NO DATA;
CREATE SEQUENCE public.leasehold_event_ids
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.leasehold_groups (
    stream integer NOT NULL,
    name text NOT NULL
);
CREATE TABLE public.leasehold_partitions (
    stream integer NOT NULL,
    partition integer NOT NULL,
    generation integer NOT NULL,
    start_offset bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.leasehold_positions (
    group_name character varying(128) NOT NULL,
    partition_number integer NOT NULL,
    fencing_token bigint NOT NULL,
    last_position character varying(200) NOT NULL
);
CREATE TABLE public.leasehold_progress (
    stream integer NOT NULL,
    name text NOT NULL,
    partition integer NOT NULL,
    passed bigint NOT NULL
);
CREATE TABLE public.leasehold_schema (
    format integer NOT NULL,
    tx_shift bigint NOT NULL,
    shifted_in uuid
);
ALTER TABLE public.leasehold_streams ALTER COLUMN stream ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.leasehold_streams_stream_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
INSERT INTO public.leasehold_batches VALUES (1, 0, 0, 2, 2, 5, 596, '2027-01-02 17:32:06.793659+00', 0, '{}', 731, '{}');
INSERT INTO public.leasehold_batches VALUES (1, 1, 0, 4, 1, 6, 1200, '2027-01-02 17:32:06.793663+00', 0, '{}', 731, '{}');
INSERT INTO public.leasehold_batches VALUES (1, 0, 2, 4, 8, 11, 598, '2027-01-02 17:32:07.79566+00', 731, '{}', 746, '{}');
INSERT INTO public.leasehold_batches VALUES (1, 1, 4, 8, 7, 12, 1202, '2027-01-02 17:32:07.795664+00', 731, '{}', 747, '{}');
INSERT INTO public.leasehold_batches VALUES (1, 0, 4, 6, 14, 17, 600, '2027-01-02 17:32:08.248845+00', 746, '{}', 752, '{}');
INSERT INTO public.leasehold_batches VALUES (1, 1, 8, 12, 13, 18, 1208, '2027-01-02 17:32:08.248849+00', 747, '{}', 752, '{}');
INSERT INTO public.leasehold_events VALUES (7, 743, '2027-01-02 17:32:07.795619+00', 1, 1, 'c-1', '\x6f726465722036', '{leasehold-id,id-6,region,north}');
INSERT INTO public.leasehold_events VALUES (8, 743, '2027-01-02 17:32:07.795645+00', 1, 0, 'c-2', '\x6f726465722037', '{leasehold-id,id-7,region,north}');
INSERT INTO public.leasehold_events VALUES (9, 743, '2027-01-02 17:32:07.79565+00', 1, 1, 'Zürich', '\x6f726465722038', '{leasehold-id,id-8,region,north}');
INSERT INTO public.leasehold_events VALUES (10, 743, '2027-01-02 17:32:07.795655+00', 1, 1, 'c-1', '\x6f726465722039', '{leasehold-id,id-9,region,north}');
INSERT INTO public.leasehold_events VALUES (11, 743, '2027-01-02 17:32:07.79566+00', 1, 0, 'c-2', '\x6f72646572203130', '{leasehold-id,id-10,region,north}');
INSERT INTO public.leasehold_events VALUES (12, 743, '2027-01-02 17:32:07.795664+00', 1, 1, 'Zürich', '\x6f72646572203131', '{leasehold-id,id-11,region,north}');
INSERT INTO public.leasehold_events VALUES (13, 751, '2027-01-02 17:32:08.248807+00', 1, 1, 'c-1', '\x6f72646572203132', '{leasehold-id,id-12,region,north}');
INSERT INTO public.leasehold_events VALUES (14, 751, '2027-01-02 17:32:08.248832+00', 1, 0, 'c-2', '\x6f72646572203133', '{leasehold-id,id-13,region,north}');
INSERT INTO public.leasehold_events VALUES (15, 751, '2027-01-02 17:32:08.248837+00', 1, 1, 'Zürich', '\x6f72646572203134', '{leasehold-id,id-14,region,north}');
INSERT INTO public.leasehold_events VALUES (16, 751, '2027-01-02 17:32:08.248841+00', 1, 1, 'c-1', '\x6f72646572203135', '{leasehold-id,id-15,region,north}');
INSERT INTO public.leasehold_events VALUES (17, 751, '2027-01-02 17:32:08.248845+00', 1, 0, 'c-2', '\x6f72646572203136', '{leasehold-id,id-16,region,north}');
INSERT INTO public.leasehold_events VALUES (18, 751, '2027-01-02 17:32:08.248849+00', 1, 1, 'Zürich', '\x6f72646572203137', '{leasehold-id,id-17,region,north}');
INSERT INTO public.leasehold_events VALUES (19, 753, '2027-01-02 17:32:08.281805+00', 1, 1, 'c-1', '\x6f72646572203138', '{leasehold-id,id-18,region,north}');
INSERT INTO public.leasehold_events VALUES (20, 753, '2027-01-02 17:32:08.281836+00', 1, 0, 'c-2', '\x6f72646572203139', '{leasehold-id,id-19,region,north}');
INSERT INTO public.leasehold_events VALUES (21, 753, '2027-01-02 17:32:08.281844+00', 1, 1, 'Zürich', '\x6f72646572203230', '{leasehold-id,id-20,region,north}');
INSERT INTO public.leasehold_events VALUES (22, 753, '2027-01-02 17:32:08.281853+00', 1, 1, 'c-1', '\x6f72646572203231', '{leasehold-id,id-21,region,north}');
INSERT INTO public.leasehold_events VALUES (23, 753, '2027-01-02 17:32:08.28186+00', 1, 0, 'c-2', '\x6f72646572203232', '{leasehold-id,id-22,region,north}');
INSERT INTO public.leasehold_events VALUES (24, 753, '2027-01-02 17:32:08.281866+00', 1, 1, 'Zürich', '\x6f72646572203233', '{leasehold-id,id-23,region,north}');
INSERT INTO public.leasehold_groups VALUES (1, 'billing');
INSERT INTO public.leasehold_partitions VALUES (1, 0, 0, 2);
INSERT INTO public.leasehold_partitions VALUES (1, 1, 0, 4);
INSERT INTO public.leasehold_positions VALUES ('billing', 0, 2, '4@ae231fa3');
INSERT INTO public.leasehold_positions VALUES ('billing', 1, 2, '8@ae231fa3');
INSERT INTO public.leasehold_progress VALUES (1, 'billing', 0, 4);
INSERT INTO public.leasehold_progress VALUES (1, 'billing', 1, 8);
INSERT INTO public.leasehold_schema VALUES (1, 1, '0fb72cef-7e02-4b76-a791-2eba3ba76b6d');
INSERT INTO public.leasehold_streams OVERRIDING SYSTEM VALUE VALUES (1, 'orders', 'ae231fa3', 0, 2, '72:00:00');
SELECT pg_catalog.setval('public.leasehold_event_ids', 24, true);
SELECT pg_catalog.setval('public.leasehold_streams_stream_seq', 1, true);
ALTER TABLE ONLY public.leasehold_batches
    ADD CONSTRAINT leasehold_batches_pkey PRIMARY KEY (stream, partition, end_offset);
ALTER TABLE ONLY public.leasehold_events
    ADD CONSTRAINT leasehold_events_pkey PRIMARY KEY (stream, partition, id);
ALTER TABLE ONLY public.leasehold_groups
    ADD CONSTRAINT leasehold_groups_pkey PRIMARY KEY (stream, name);
ALTER TABLE ONLY public.leasehold_partitions
    ADD CONSTRAINT leasehold_partitions_pkey PRIMARY KEY (stream, partition);
ALTER TABLE ONLY public.leasehold_positions
    ADD CONSTRAINT leasehold_positions_pkey PRIMARY KEY (group_name, partition_number);
ALTER TABLE ONLY public.leasehold_progress
    ADD CONSTRAINT leasehold_progress_pkey PRIMARY KEY (stream, name, partition);
ALTER TABLE ONLY public.leasehold_streams
    ADD CONSTRAINT leasehold_streams_name_key UNIQUE (name);
ALTER TABLE ONLY public.leasehold_streams
    ADD CONSTRAINT leasehold_streams_pkey PRIMARY KEY (stream);
CREATE INDEX leasehold_events_by_tx ON public.leasehold_events USING btree (stream, partition, tx);
ALTER TABLE ONLY public.leasehold_groups
    ADD CONSTRAINT leasehold_groups_stream_fkey FOREIGN KEY (stream) REFERENCES public.leasehold_streams(stream) ON DELETE CASCADE;
ALTER TABLE ONLY public.leasehold_partitions
    ADD CONSTRAINT leasehold_partitions_stream_fkey FOREIGN KEY (stream) REFERENCES public.leasehold_streams(stream) ON DELETE CASCADE;
ALTER TABLE ONLY public.leasehold_progress
    ADD CONSTRAINT leasehold_progress_stream_name_fkey FOREIGN KEY (stream, name) REFERENCES public.leasehold_groups(stream, name) ON DELETE CASCADE;
REFRESH MATERIALIZED VIEW public.leasehold_copy;
