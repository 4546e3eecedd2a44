package dev.leasehold.events;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.core.store.Key;
import dev.leasehold.source.Event;
import dev.leasehold.source.Fetch;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Reader;
import dev.leasehold.source.Source;
import dev.leasehold.source.memory.InMemorySource;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class EventProcessorTest extends ProcessorFixture {
    private final CountDownLatch mayReturn = new CountDownLatch(1);

    @AfterEach
    void letHandlersReturn() {
        mayReturn.countDown();
    }

    @Test
    void e4CheckpointsByCountThenWhenIdleThenNotAtAll() {
        CountDownLatch goOn = new CountDownLatch(1);
        send(0, 1, 130);
        group.join(
                "a",
                processor -> processor
                        .checkpointEvery(100)
                        .checkpointEvery(Duration.ofHours(1))
                        .onEvent((event, partition) -> {
                            if (event.text().equals("0:130")) {
                                goOn.await();
                            }
                        }));
        eventually().until(() -> checkpoint(0) == 100);
        goOn.countDown();

        eventually().until(() -> checkpoint(0) == 130 && group.status(0).lagEvents() == 0);
        int version = recordVersion(0);
        eventually().during(Duration.ofMillis(700)).until(() -> checkpoint(0) == 130);
        assertThat(recordVersion(0)).isEqualTo(version);
    }

    private int recordVersion(int partition) {
        try (SideConnection connection = new SideConnection(group.store())) {
            OpenGroup open = connection.catalog().open(group.name());
            return open.calls().read(open.ref(), new Key.Partition(partition)).version();
        }
    }

    @Test
    void checkpointsByTimeInTheMiddleOfASlowBatch() {
        send(0, 1, 5);
        group.join(
                "a",
                processor -> processor.checkpointEvery(Duration.ofMillis(50)).onEvent((event, partition) -> {
                    if (event.text().equals("0:4")) {
                        partition.lease().pause(Duration.ofMinutes(1));
                    }
                }));
        eventually().until(() -> checkpoint(0) == 3);
    }

    @Test
    void plannedMovesUnderLoadRepeatNothing() {
        for (String id : List.of("a", "b")) {
            group.join(
                    id,
                    processor -> processor
                            .checkpointEvery(Duration.ofHours(1))
                            .checkpointWhenIdle(Duration.ofHours(1))
                            .onEvent((event, partition) -> {
                                seen.add(event.text());
                                partition.lease().pause(Duration.ofMillis(1));
                            }));
        }
        for (int round = 0; round < 10; round++) {
            send(0, 50 * round + 1, 50 * round + 50);
            group.move(0, round % 2 == 0 ? "a" : "b");
        }
        eventually().until(() -> seen.contains("0:500"));
        assertThat(seen).isEqualTo(named(0, 1, 500));
    }

    @Test
    void lostLeaseInterruptsTheHandlerAndRepeatsFromTheCheckpoint() {
        CountDownLatch interrupted = new CountDownLatch(1);
        send(0, 1, 5);
        group.join(
                "a",
                processor -> processor
                        .checkpointEvery(2)
                        .checkpointEvery(Duration.ofHours(1))
                        .onEvent((event, partition) -> {
                            seen.add(event.text());
                            if (seen.size() == 4) {
                                try {
                                    new CountDownLatch(1).await();
                                } finally {
                                    interrupted.countDown();
                                }
                            }
                        }));
        eventually().until(() -> seen.size() == 4 && checkpoint(0) == 2);

        group.loseLeases("a");

        group.awaitCaughtUp();
        assertThat(interrupted.getCount()).isZero();
        assertThat(seen).containsExactly("0:1", "0:2", "0:3", "0:4", "0:3", "0:4", "0:5");
    }

    @Test
    void manualCheckpointsAreTheOnlyOnesAndCanBeMadeWhileClosing() {
        Map<Integer, Event> buffered = new ConcurrentHashMap<>();
        send(0, 1, 5);
        group.join(
                "a",
                processor -> processor
                        .manualCheckpoints()
                        .checkpointWhenIdle(Duration.ofMillis(1))
                        .onEvent((event, partition) -> {
                            seen.add(event.text());
                            buffered.putIfAbsent(event.partition(), event);
                        })
                        .partitionListener(new PartitionListener() {
                            @Override
                            public void onClose(PartitionContext partition) {
                                Optional.ofNullable(
                                                buffered.get(partition.lease().partition()))
                                        .map(partition::checkpoint)
                                        .ifPresent(CompletableFuture::join);
                            }
                        }));
        eventually().during(Duration.ofMillis(200)).until(() -> seen.size() == 5 && checkpoint(0) == 0);
        group.leave("a");
        assertThat(checkpoint(0)).isOne();
    }

    @Test
    void addedPartitionsAreReadFromTheirStartEvenWhenStartingFromLatest() {
        group.join("a", processor -> processor.startFrom(StartFrom.LATEST).onEvent(this::note));
        group.awaitCaughtUp();
        source.growTo(3);
        send(2, 1, 10);
        group.awaitCaughtUp();
        assertThat(seen).isEqualTo(named(2, 1, 10));
    }

    @Test
    void resetOnALiveGroupReplaysUnderAHigherToken() throws InterruptedException {
        List<Long> tokens = new CopyOnWriteArrayList<>();
        send(0, 1, 4);
        group.join(
                "a",
                processor -> processor.onEvent((event, partition) -> {
                    seen.add(event.text());
                    tokens.add(partition.lease().fencingToken());
                }));
        group.awaitCaughtUp();

        group.reset(0, source.locate(0, 2));

        group.awaitCaughtUp();
        assertThat(seen).containsExactly("0:1", "0:2", "0:3", "0:4", "0:3", "0:4");
        assertThat(tokens.get(4)).isGreaterThan(tokens.get(3) + 1);
    }

    @Test
    void groupRefusesASecondStream() {
        group.join("a", processor -> processor.onEvent(this::note));
        assertThatThrownBy(() -> group.join(
                        "b",
                        processor ->
                                processor.source(new InMemorySource("other", 2)).onEvent(this::note)))
                .hasMessageContainingAll("orders", "other");
    }

    @Test
    void threadsDoNotGrowWithPartitions() {
        Set<String> threads = ConcurrentHashMap.newKeySet();
        source.growTo(500);
        group.router().send(Collections.nCopies(2_000, NewEvent.of(null, "v")));
        group.join(
                "a",
                processor -> processor
                        .threads(3)
                        .onEvent((event, partition) ->
                                threads.add(Thread.currentThread().getName())));
        group.awaitCaughtUp();
        assertThat(threads).hasSizeBetween(1, 3);
    }

    @Test
    void aCheckpointByHandThatComesLateTakesNothingBack() {
        List<Event> events = new CopyOnWriteArrayList<>();
        CompletableFuture<PartitionContext> context = new CompletableFuture<>();
        send(0, 1, 3);
        group.join(
                "a",
                builder -> builder.manualCheckpoints().onEvent((event, partition) -> {
                    context.complete(partition);
                    events.add(event);
                }));
        eventually().until(() -> events.size() == 3);

        context.join().checkpoint(events.get(1)).join();
        context.join().checkpoint(events.get(0)).join();

        assertThat(checkpoint(0)).isEqualTo(2);
    }

    @Test
    void aPartitionIsNoLongerStalledOnceItsFailedEventIsDone() {
        AtomicBoolean broken = new AtomicBoolean(true);
        send(0, 1, 2);
        group.join(
                "a",
                builder -> builder.stallAfter(Duration.ofHours(1)).onEvent((event, partition) -> {
                    checkState(!broken.get(), "broken");
                    if (event.text().equals("0:2")) {
                        mayReturn.await();
                    }
                }));
        awaitStalled(0, "broken");

        broken.set(false);

        eventually().until(() -> !group.status(0).stalled());
    }

    @Test
    void aHandlerThatOutlastsItsLeaseIsClosedBeforeThePartitionOpensAgain() {
        send(0, 1, 1);
        group.join(
                "a",
                builder -> builder.partitionListener(new PartitionListener() {
                            @Override
                            public void onClose(PartitionContext partition) {
                                seen.add(partition.lease().partition() + ":closed");
                            }
                        })
                        .onEvent((event, partition) -> {
                            note(event, partition);
                            Uninterruptibles.awaitUninterruptibly(mayReturn);
                        }));
        eventually().until(() -> seenOf(0).size() == 1);

        group.loseLeases("a");

        eventually().during(Duration.ofSeconds(6)).until(() -> seenOf(0).size() == 1);
        mayReturn.countDown();
        eventually().untilAsserted(() -> assertThat(seenOf(0)).containsExactly("0:1", "0:closed", "0:1"));
    }

    @Test
    void theLagOfAnEventThatWaitsForAThreadIsItsOwnAge() {
        send(0, 1, 1);
        group.join(
                "a",
                builder -> builder.threads(1).onEvent((event, partition) -> {
                    note(event, partition);
                    if (event.partition() == 1) {
                        mayReturn.await();
                    }
                }));
        group.awaitCaughtUp();
        send(1, 1, 1);
        eventually().until(() -> seenOf(1).size() == 1 && group.status(1).lagMillis() > 500);

        long sentAt = System.currentTimeMillis();
        send(0, 2, 2);

        eventually().until(() -> group.status(0).lagMillis() > 0);
        assertThat(group.status(0).lagMillis()).isLessThanOrEqualTo(System.currentTimeMillis() - sentAt);
    }

    @Test
    void aCheckpointByHandStandsWhileItsHandlerIsStillRunning() {
        send(0, 1, 1);
        group.join(
                "a",
                builder -> builder.manualCheckpoints().onEvent((event, partition) -> {
                    partition.checkpoint(event).get();
                    mayReturn.await();
                }));
        eventually().during(Duration.ofMillis(1_500)).until(() -> checkpoint(0) == 1);
    }

    @Test
    void blockedHandlerStopsPrefetchingAtTheLimit() {
        send(0, 1, 5_000);
        AtomicLong fetched = new AtomicLong();
        Source counting = Reflection.newProxy(Source.class, (proxy, method, arguments) -> {
            Object result = method.invoke(source, arguments);
            return result instanceof Reader reader ? counting(reader, fetched) : result;
        });
        CountDownLatch unblock = new CountDownLatch(1);
        group.join(
                "a",
                processor -> processor
                        .source(counting)
                        .prefetchBytes(64 << 10)
                        .onEvent((event, partition) -> unblock.await()));
        eventually().during(Duration.ofMillis(300)).until(() -> fetched.get() > 0 && fetched.get() < 80 << 10);
        unblock.countDown();
        group.awaitCaughtUp();
    }

    private static Reader counting(Reader reader, AtomicLong bytes) {
        return Reflection.newProxy(Reader.class, (proxy, method, arguments) -> {
            Object result = method.invoke(reader, arguments);
            if (result instanceof List<?> fetches) {
                fetches.forEach(fetch -> bytes.addAndGet(((Fetch.Batch) fetch).bytes()));
            }
            return result;
        });
    }
}
