package dev.leasehold.source.postgres;

import dev.leasehold.source.Generation;
import dev.leasehold.source.Layout;
import dev.leasehold.source.Position;
import dev.leasehold.source.Retention;
import dev.leasehold.source.Streams;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The tables {@code leasehold_groups} and {@code leasehold_progress}. Whole batches are trimmed, or not at all. */
final class OutboxRetention implements Retention {
    private final PostgresOutbox source;
    private final Database database;

    OutboxRetention(PostgresOutbox source, Database database) {
        this.source = source;
        this.database = database;
    }

    @Override
    public void record(String group, Map<Integer, Position> positions) {
        // In one order for all, so that an old and a new owner cannot deadlock.
        SortedMap<Integer, Position> sorted = new TreeMap<>(positions);
        database.query(
                """
                with given as (select stream, id, ?::text as name from leasehold_stream(?)),
                joined as (insert into leasehold_groups select stream, name from given on conflict do nothing)
                insert into leasehold_progress
                select stream, name, partition, passed
                  from given join unnest(?::int[], ?::bigint[], ?::text[]) p (partition, passed, id) using (id)
                    on conflict (stream, name, partition) do update set passed = excluded.passed
                returning 1""",
                row -> true,
                group,
                database.stream,
                sorted.keySet().stream().mapToInt(Integer::intValue).toArray(),
                sorted.values().stream().mapToLong(Position::offset).toArray(),
                sorted.values().stream().map(Position::streamId).toArray(String[]::new));
    }

    @Override
    public boolean forget(String group) {
        return !database.query(
                        "delete from leasehold_groups g using leasehold_stream(?) s"
                                + " where g.stream = s.stream and g.name = ? returning 1",
                        row -> true,
                        database.stream,
                        group)
                .isEmpty();
    }

    @Override
    public SortedMap<String, Map<Integer, Long>> groups() {
        SortedMap<String, Map<Integer, Long>> groups = new TreeMap<>();
        database.query(
                """
                select g.name, r.partition, r.passed
                  from leasehold_stream(?) s join leasehold_groups g using (stream)
                  left join leasehold_progress r on (r.stream, r.name) = (g.stream, g.name)""",
                row -> {
                    Map<Integer, Long> offsets = groups.computeIfAbsent(row.getString(1), name -> new TreeMap<>());
                    if (row.getObject(2) != null) {
                        offsets.put(row.getInt(2), row.getLong(3));
                    }
                    return offsets;
                },
                database.stream);
        return groups;
    }

    @Override
    public Duration period() {
        return database.query(
                        "select (extract(epoch from retention) * 1000)::bigint from leasehold_stream(?)",
                        row -> Duration.ofMillis(row.getLong(1)),
                        database.stream)
                .get(0);
    }

    @Override
    public void setPeriod(Duration period) {
        Streams.checkPeriod(period);
        database.query(
                "update leasehold_streams t set retention = ? * interval '1 ms' from leasehold_stream(?) s"
                        + " where t.stream = s.stream returning 1",
                row -> true,
                period.toMillis(),
                database.stream);
    }

    @Override
    public long trim(Collection<Integer> partitions) {
        long total = 0;
        for (int partition : partitions) {
            long deleted;
            do {
                deleted = database.query(
                                "select leasehold_trim(?, ?)", row -> row.getLong(1), database.stream, partition)
                        .get(0);
                total += deleted;
            } while (deleted > 0);
        }
        return total;
    }

    @Override
    public List<Generation> cleanUp() {
        Layout layout = source.layout();
        return layout.sealed().stream()
                .takeWhile(generation -> remove(layout.streamId(), generation))
                .toList();
    }

    private boolean remove(String streamId, Generation generation) {
        return database.query(
                        """
                        with empty as (
                            select s.stream, r.low, r.high
                              from leasehold_streams s, (values (?::int, ?::int)) r (low, high)
                             where s.name = ? and s.id = ?
                               and exists (select from leasehold_groups where stream = s.stream)
                               and not exists (select from leasehold_events
                                                where stream = s.stream and partition between r.low and r.high)),
                        marked as (
                            update leasehold_partitions p set generation = -1 from empty e
                             where p.stream = e.stream and p.partition between e.low and e.high returning p.*),
                        batches as (
                            delete from leasehold_batches b using marked m
                             where (b.stream, b.partition) = (m.stream, m.partition) and b.end_offset <= m.start_offset),
                        progress as (
                            delete from leasehold_progress r using marked m
                             where (r.stream, r.partition) = (m.stream, m.partition))
                        select exists (select from marked)""",
                        row -> row.getBoolean(1),
                        generation.firstPartition(),
                        generation.end() - 1,
                        database.stream,
                        streamId)
                .get(0);
    }
}
