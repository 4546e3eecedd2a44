package dev.leasehold.it.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Maps;
import dev.leasehold.events.DeadLetters;
import dev.leasehold.events.Router;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Event;
import dev.leasehold.source.Fetch;
import dev.leasehold.source.Generation;
import dev.leasehold.source.Layout;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Position;
import dev.leasehold.source.Reader;
import dev.leasehold.source.ResizableSource;
import dev.leasehold.source.Source;
import dev.leasehold.source.SourceException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every source must do. */
abstract class SourceContract {
    final String stream = "s-" + UUID.randomUUID();
    Source source;
    Router router;

    abstract Source open();

    /** Removes a partition's events up to an offset, as the store's own retention would. */
    abstract void expire(int partition, long offset) throws Exception;

    abstract void deleteStream() throws Exception;

    @BeforeEach
    void openSource() {
        source = open();
        router = new Router(source);
    }

    @AfterEach
    void closeSource() {
        if (source != null) {
            source.close();
        }
    }

    void send(int from, int to) {
        router.send(IntStream.rangeClosed(from, to)
                .mapToObj(n -> NewEvent.of("k", "v" + n))
                .toList());
    }

    List<Event> readToEnd(int partition, Position from) throws InterruptedException {
        List<Event> events = new ArrayList<>();
        long end = source.bounds(partition).end().offset();
        try (Reader reader = source.openReader()) {
            while (from.offset() < end) {
                for (Fetch fetch : reader.read(Map.of(partition, from), 500, 1 << 20, Duration.ofMillis(200))) {
                    assertThat(fetch).isInstanceOf(Fetch.Batch.class);
                    events.addAll(((Fetch.Batch) fetch).events());
                    from = ((Fetch.Batch) fetch).next();
                }
            }
        }
        return events;
    }

    List<Event> readAll(int partition) throws InterruptedException {
        return readToEnd(partition, source.bounds(partition).start());
    }

    Fetch firstFetch(Reader reader, Position from) {
        return await().pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofSeconds(60))
                .until(
                        () -> reader.read(Map.of(0, from), 500, 1 << 20, Duration.ofMillis(200)),
                        found -> !found.isEmpty())
                .get(0);
    }

    @Test
    void theLargestEventCanBeDeadLettered() throws Exception {
        source.create(1);
        router.send(NewEvent.of(null, new byte[NewEvent.MAX_BYTES]));

        DeadLetters.sendTo(router).accept(readAll(0).get(0), new IllegalStateException("€".repeat(5_000)));

        assertThat(readAll(0).get(1).value()).hasSize(NewEvent.MAX_BYTES);
    }

    @Test
    void missingStreamIsNamedAndNotCreatedBySending() {
        assertThatThrownBy(() -> router.send("k", "v"))
                .isInstanceOfSatisfying(
                        SourceException.class, e -> assertThat(e.inDoubt()).isFalse())
                .hasMessageContainingAll(stream, "does not exist", "stream create");
        assertThatThrownBy(source::layout).hasMessageContaining("does not exist");
    }

    @Test
    void creatingAgainChangesNothing() {
        source.create(3);
        Layout layout = source.layout();
        source.create(3);
        assertThatThrownBy(() -> source.create(4)).hasMessageContaining("already exists with 3 partitions");
        assertThatThrownBy(() -> source.create(100_001)).hasMessageContaining("100000");
        assertThat(source.layout()).isEqualTo(layout);
        assertThat(layout.partitions()).containsExactly(0, 1, 2);
    }

    @Test
    void eventsComeBackAsTheyWereSent() throws Exception {
        source.create(1);
        byte[] binary = {0, -1, '\r', '\n', 39};
        String odd = "a \"b\", {c} \\ 'é' NULL\n";
        Instant before = Instant.now().minusSeconds(5);
        router.send(List.of(
                NewEvent.of(odd, binary).withId("id-1").withHeader(odd, odd).withHeader("value", ""),
                NewEvent.of(null, ""),
                NewEvent.of("", new byte[NewEvent.MAX_BYTES])));

        List<Event> events = readAll(0);

        assertThat(events).extracting(Event::key).containsExactly(odd, null, "");
        assertThat(events.get(0).value()).isEqualTo(binary);
        assertThat(events.get(0).id()).isEqualTo("id-1");
        assertThat(events.get(0).headers()).containsEntry(odd, odd).containsEntry("value", "");
        assertThat(events.get(0).timestamp()).isBetween(before, Instant.now().plusSeconds(5));
        assertThat(events.get(1).value()).isEmpty();
        assertThat(events.get(1).headers()).isEmpty();
        assertThat(events.get(1).id())
                .isEqualTo(readAll(0).get(1).id())
                .isNotEqualTo(events.get(2).id());
        assertThat(events.get(2).value()).hasSize(NewEvent.MAX_BYTES);
    }

    @Test
    void readingResumesAfterAnyEventsPosition() throws Exception {
        source.create(1);
        send(1, 2500);
        List<Event> events = readAll(0);
        assertThat(events)
                .extracting(event -> event.position().offset())
                .isEqualTo(LongStream.rangeClosed(1, 2500).boxed().toList());

        Position stored = Position.parse(events.get(1233).position().toString());

        assertThat(readToEnd(0, stored))
                .hasSize(2500 - 1234)
                .first()
                .extracting(Event::text)
                .isEqualTo("v1235");
        assertThat(source.locate(0, 1234)).isEqualTo(stored);
        assertThat(source.bounds(0).end()).isEqualTo(events.get(2499).position());
    }

    @Test
    void locatesTheFirstEventAfterATime() throws Exception {
        source.create(1);
        send(1, 2);
        Event second = readAll(0).get(1);
        await().pollDelay(Duration.ofMillis(3))
                .until(() -> Instant.now().isAfter(second.timestamp().plusMillis(2)));
        send(3, 3);
        assertThat(source.locate(0, second.timestamp())).isEqualTo(second.position());
        assertThat(source.locate(0, Instant.EPOCH).offset()).isZero();
        assertThat(source.locate(0, Instant.now().plusSeconds(60)))
                .isEqualTo(source.bounds(0).end());
    }

    @Test
    void oneReaderFollowsPositionsThatMoveBackAndEventsThatArriveLater() {
        source.create(1);
        Position start = source.bounds(0).start();
        send(1, 1);
        try (Reader reader = source.openReader()) {
            Position next = ((Fetch.Batch) firstFetch(reader, start)).next();
            send(2, 2);
            assertThat(((Fetch.Batch) firstFetch(reader, next)).events())
                    .extracting(Event::text)
                    .containsExactly("v2");
            assertThat(((Fetch.Batch) firstFetch(reader, start)).events().get(0).text())
                    .isEqualTo("v1");
        }
    }

    @Test
    void concurrentProducersKeepEachKeyInOrderWhileItIsRead() throws Exception {
        source.create(4);
        Map<Integer, Position> from =
                new HashMap<>(Maps.transformValues(source.bounds(List.of(0, 1, 2, 3)), Bounds::start));
        ExecutorService producers = Executors.newFixedThreadPool(4);
        List<Future<?>> sending = new ArrayList<>();
        for (int producer = 0; producer < 8; producer++) {
            String key = "key-" + producer;
            sending.add(producers.submit(() -> IntStream.range(0, 50).forEach(n -> router.send(key, "" + n))));
        }
        producers.shutdown();
        Map<String, Integer> counts = new HashMap<>();
        try (Reader reader = source.openReader()) {
            while (from.values().stream().mapToLong(Position::offset).sum() < 400) {
                for (Fetch fetch : reader.read(from, 7, 1 << 20, Duration.ofMillis(200))) {
                    for (Event event : ((Fetch.Batch) fetch).events()) {
                        assertThat(event.partition()).isEqualTo(Router.partitionOf(event.key(), 4));
                        assertThat(event.text()).isEqualTo("" + (counts.merge(event.key(), 1, Integer::sum) - 1));
                    }
                    from.put(fetch.partition(), ((Fetch.Batch) fetch).next());
                }
            }
        }
        for (Future<?> producer : sending) {
            producer.get();
        }
        assertThat(counts.values()).hasSize(8).containsOnly(50);
    }

    @Test
    void answerStaysSmallWhenEventsSuddenlyGrow() {
        source.create(1);
        Position start = source.bounds(0).start();
        send(1, 1);
        try (Reader reader = source.openReader()) {
            Position next = ((Fetch.Batch) firstFetch(reader, start)).next();
            router.send(Collections.nCopies(12, NewEvent.of("k", new byte[500_000])));
            assertThat(((Fetch.Batch) firstFetch(reader, next)).events()).hasSizeBetween(1, 4);
        }
    }

    @Test
    void wakeEndsALongWait() throws Exception {
        source.create(1);
        Position start = source.bounds(0).start();
        try (Reader reader = source.openReader()) {
            CompletableFuture<Void> woken = CompletableFuture.runAsync(
                    reader::wake, CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS));
            long began = System.nanoTime();
            assertThat(reader.read(Map.of(0, start), 500, 1 << 20, Duration.ofSeconds(60)))
                    .isEmpty();
            assertThat(Duration.ofNanos(System.nanoTime() - began)).isLessThan(Duration.ofSeconds(30));
            woken.get();
        }
    }

    @Test
    void expiredEventsAreAGapNotASkip() throws Exception {
        source.create(1);
        send(1, 3);
        Position third = source.bounds(0).end();
        send(4, 6);
        Position sixth = source.bounds(0).end();
        send(7, 9);
        expire(0, 6);

        try (Reader reader = source.openReader()) {
            assertThat(((Fetch.Gap) firstFetch(reader, third)).description()).contains("events 4 to 6");
        }
        assertThat(readToEnd(0, sixth)).extracting(Event::text).containsExactly("v7", "v8", "v9");
        assertThat(readAll(0)).extracting(Event::text).containsExactly("v7", "v8", "v9");
    }

    @Test
    void recreatedStreamIsAGapEvenOnceItHasGrownPastThePosition() throws Exception {
        source.create(1);
        send(1, 3);
        Position old = source.bounds(0).end();
        deleteStream();
        source.create(1);
        assertThat(source.bounds(0).gapAt(old).orElseThrow()).contains("recreated");
        assertThat(source.bounds(0).gapAt(new Position(3, "")).orElseThrow()).contains("ends at 0");
        try (Source again = open()) {
            new Router(again).send(Collections.nCopies(5, NewEvent.of("k", "new")));
        }
        try (Reader reader = source.openReader()) {
            assertThat(((Fetch.Gap) firstFetch(reader, old)).description()).contains("recreated");
        }
    }

    @Test
    void resizeSealsTheOldPartitionsAndReadersFindTheirEnds() throws Exception {
        source.create(1);
        send(1, 2);
        Layout before = source.layout();
        if (!(source instanceof ResizableSource)) {
            assertThatThrownBy(() -> source.resize(3)).hasMessageContaining("kafka-topics.sh --alter");
            assertThat(source.layout()).isEqualTo(before);
            return;
        }
        Bounds bounds = source.bounds(0);
        try (Reader reader = source.openReader()) {
            assertThat(reader.read(Map.of(0, bounds.end()), 500, 1 << 20, Duration.ZERO))
                    .isEmpty();
            Layout planned = source.planResize(3);
            assertThat(source.layout()).isEqualTo(before);

            assertThat(source.resize(3))
                    .isEqualTo(planned)
                    .isEqualTo(source.resize(3))
                    .isEqualTo(source.layout());

            assertThat(planned.generations()).containsExactly(new Generation(0, 1), new Generation(1, 3));
            assertThat(((ResizableSource) source).advanceTo(before.plus(new Generation(1, 5))))
                    .isFalse();
            assertThat(firstFetch(reader, bounds.end())).isEqualTo(new Fetch.End(0));
            assertThat(firstFetch(reader, bounds.start())).isInstanceOf(Fetch.Batch.class);
        }
        send(3, 3);
        assertThat(source.bounds(0)).isEqualTo(bounds);
        assertThat(readAll(1 + Router.partitionOf("k", 3)))
                .extracting(Event::text)
                .containsExactly("v3");
        source.create(3);
        assertThatThrownBy(() -> source.resize(0)).hasMessageContaining("1 to 100000");
        assertThatThrownBy(() -> source.resize(99_997)).hasMessageContaining("99996 partitions at most");
    }
}
