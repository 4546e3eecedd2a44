package dev.leasehold.source.postgres;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.primitives.Ints;
import dev.leasehold.source.Event;
import dev.leasehold.source.Fetch;
import dev.leasehold.source.Position;
import dev.leasehold.source.Reader;
import dev.leasehold.source.Seals;
import dev.leasehold.source.StoredEvent;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Polls the outbox. NOTIFY would be prompter, but it makes all notifying transactions commit one at a time. */
final class OutboxReader implements Reader {
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(100);

    /** The last row is no batch: it carries the first partition that is not sealed, which saves a request. */
    private static final String POLL = """
            select * from leasehold_poll(?, ?, ?, ?, ?)
            union all select id, stream, first_partition, 0, 0 from leasehold_stream(?)""";

    /**
     * A row for each batch, since sending rows costs the server more than finding them. Values and headers come end to
     * end, with their sizes apart.
     */
    private static final String EVENTS = """
            select w.n::int, e.keys, e.millis, e.payloads, e.payload_sizes, e.header_sizes,
                   case when e.header_sizes is not null then
                        array(select unnest(headers) from leasehold_batch_events(b::leasehold_batches)) end
              from unnest(?::int[], ?::bigint[]) with ordinality w (partition, end_offset, n),
                   lateral (select * from leasehold_batches b
                             where b.stream = ? and b.partition = w.partition and b.end_offset = w.end_offset limit 1) b,
                   lateral (select array_agg(key) as keys,
                                   array_agg((date_part('epoch', appended_at) * 1000)::bigint) as millis,
                                   string_agg(value, '') as payloads, array_agg(octet_length(value)) as payload_sizes,
                                   case when count(headers) > 0 then
                                        array_agg(coalesce(cardinality(headers), 0)) end as header_sizes
                              from leasehold_batch_events(b::leasehold_batches) having count(*) > 0) e""";

    private final PostgresOutbox source;
    private final Database database;
    private final Seals seals;
    private final Semaphore wakes = new Semaphore(0);
    private long lastEventNanos = System.nanoTime();

    /** A row of {@code leasehold_batches}, and its events as they are read. */
    private record Span(int streamNumber, int partition, Position start, long end, List<StoredEvent> events) {}

    OutboxReader(PostgresOutbox source, Database database) {
        this.source = source;
        this.database = database;
        this.seals = new Seals(source);
    }

    @Override
    public List<Fetch> read(Map<Integer, Position> from, int eventsPerPartition, long maxBytes, Duration wait)
            throws InterruptedException {
        long began = System.nanoTime();
        List<Span> spans = poll(from, eventsPerPartition, maxBytes);
        List<Fetch> found = seals.withEnds(from, spans.isEmpty() ? List.of() : fetch(from, spans));
        if (found.isEmpty()) {
            pause(began, wait);
        } else {
            lastEventNanos = System.nanoTime();
        }
        return found;
    }

    private List<Fetch> fetch(Map<Integer, Position> from, List<Span> spans) {
        fill(spans);
        List<Fetch> fetches = new ArrayList<>();
        spans.stream()
                .collect(Collectors.groupingBy(Span::partition))
                .forEach((partition, own) -> fetches.add(join(partition, requireNonNull(from.get(partition)), own)));
        return fetches;
    }

    /** Longer the longer the stream has been quiet, and never shorter than the poll took. */
    private void pause(long pollBeganNanos, Duration limit) throws InterruptedException {
        long now = System.nanoTime();
        long forQuiet = Math.min(SHORTEST_PAUSE.toNanos() + (now - lastEventNanos) / 8, LONGEST_PAUSE.toNanos());
        if (wakes.tryAcquire(
                Math.min(Math.max(forQuiet, now - pollBeganNanos), limit.toNanos()), TimeUnit.NANOSECONDS)) {
            wakes.drainPermits();
        }
    }

    private List<Span> poll(Map<Integer, Position> from, int eventsPerPartition, long maxBytes) {
        List<Integer> partitions = new ArrayList<>(from.keySet());
        Collections.rotate(partitions, ThreadLocalRandom.current().nextInt(partitions.size()));
        List<Span> rows = database.query(
                POLL,
                row -> new Span(
                        row.getInt(2),
                        row.getInt(3),
                        new Position(row.getLong(4), row.getString(1)),
                        row.getLong(5),
                        new ArrayList<>()),
                database.stream,
                Ints.toArray(partitions),
                partitions.stream().map(from::get).mapToLong(Position::offset).toArray(),
                eventsPerPartition,
                maxBytes,
                database.stream);
        seals.suspectBelow(rows.remove(rows.size() - 1).partition());
        return rows;
    }

    private void fill(List<Span> spans) {
        database.query(
                EVENTS,
                row -> fill(spans.get(row.getInt(1) - 1), row),
                spans.stream().mapToInt(Span::partition).toArray(),
                spans.stream().mapToLong(Span::end).toArray(),
                spans.get(0).streamNumber());
    }

    private static Span fill(Span span, ResultSet row) throws SQLException {
        String[] keys = (String[]) row.getArray(2).getArray();
        Long[] millis = (Long[]) row.getArray(3).getArray();
        ByteBuffer values = ByteBuffer.wrap(row.getBytes(4));
        Integer[] valueSizes = (Integer[]) row.getArray(5).getArray();
        boolean plain = row.getArray(6) == null;
        Integer[] headerSizes =
                plain ? new Integer[0] : (Integer[]) row.getArray(6).getArray();
        Iterator<String> texts = Iterators.forArray(
                plain ? new String[0] : (String[]) row.getArray(7).getArray());
        for (int i = 0; i < keys.length; i++) {
            byte[] value = new byte[valueSizes[i]];
            values.get(value);
            Position position = span.start().at(span.start().offset() + i + 1);
            span.events()
                    .add(new StoredEvent(
                            span.partition(),
                            position,
                            keys[i],
                            value,
                            headers(texts, plain ? 0 : headerSizes[i]),
                            millis[i]));
        }
        return span;
    }

    /** The events after a position, as far as they are unbroken. */
    private Fetch join(int partition, Position from, List<Span> spans) {
        List<Event> events = new ArrayList<>();
        Position next = from;
        long bytes = 0;
        for (Span span : spans) {
            long start = span.start().offset();
            boolean whole = span.events().size() == span.end() - start;
            if (!whole || start > next.offset() || !span.start().streamId().equals(from.streamId())) {
                break;
            }
            for (StoredEvent event : span.events()
                    .subList((int) (next.offset() - start), span.events().size())) {
                events.add(event);
                bytes += event.bytes();
            }
            next = from.at(span.end());
        }
        if (!events.isEmpty()) {
            return new Fetch.Batch(partition, events, next, bytes);
        }
        long end = spans.get(0).end();
        String deletedByHand = "rows among events " + (spans.get(0).start().offset() + 1) + " to " + end
                + " were deleted from leasehold_events, and going on skips the others among them";
        return source.bounds(partition)
                .gapAt(from)
                .map(why -> new Fetch.Gap(partition, why))
                .orElse(new Fetch.Gap(partition, deletedByHand, String.valueOf(end)));
    }

    private static Map<String, String> headers(Iterator<String> namesAndValues, int size) {
        if (size == 0) {
            return Map.of();
        }
        Map<String, String> headers = new LinkedHashMap<>();
        for (int i = 0; i < size; i += 2) {
            headers.put(namesAndValues.next(), namesAndValues.next());
        }
        return Collections.unmodifiableMap(headers);
    }

    @Override
    public void wake() {
        wakes.release();
    }

    @Override
    public void close() {
        database.close();
    }
}
