package dev.leasehold.events;

import static com.google.common.base.Preconditions.checkState;
import static dev.leasehold.events.ProcessorFixture.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupExport;
import dev.leasehold.admin.Operation;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.lookup.LiveAgent;
import dev.leasehold.lookup.OwnerLookup;
import dev.leasehold.source.Event;
import dev.leasehold.source.Generation;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Routed;
import dev.leasehold.source.Source;
import dev.leasehold.source.memory.InMemorySource;
import dev.leasehold.testkit.TestGroup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Groups on a stream that is resized. R1 to R4 name the scenarios. */
class ResizeTest {
    private static final int KEYS = 200;

    private record Handled(String key, int round, int partition, long token) {}

    private final InMemorySource source = new InMemorySource("orders");

    @AutoClose
    private final TestGroup group = new TestGroup(source, Duration.ofSeconds(20));

    @AutoClose
    private final Admin admin = Admin.connect(group.store());

    private final List<Handled> handled = Collections.synchronizedList(new ArrayList<>());
    private final Set<Integer> blocked = ConcurrentHashMap.newKeySet();
    private int rounds;

    @Test
    void r1EventsInAddedPartitionsAllArriveThoughTheGroupStartsFromLatest() {
        source.create(4);
        group.join("a", processor -> processor.startFrom(StartFrom.LATEST).onEvent(this::handle));
        group.awaitCaughtUp();
        synchronized (source) {
            source.growTo(6);
            source.append(
                    source.layout().current(),
                    IntStream.range(0, 10)
                            .mapToObj(n -> new Routed(4 + n % 2, NewEvent.of("k" + n, "1")))
                            .toList());
        }
        group.awaitCaughtUp();
        assertThat(handled).hasSize(10);
    }

    @ParameterizedTest
    @CsvSource({"2,4", "4,2", "3,5", "6,4"})
    void r2ABacklogIsSplitOrMergedInOrderAndHoldsUpOnlyWhatItFeeds(int from, int to) {
        source.create(from);
        join("a", "b");
        send(2);
        group.awaitCaughtUp();
        blocked.add(0);
        send(2);
        source.resize(to);
        send(2);

        Set<Integer> fed = IntStream.range(0, KEYS)
                .filter(key -> Router.partitionOf("k" + key, from) == 0)
                .mapToObj(key -> from + Router.partitionOf("k" + key, to))
                .collect(Collectors.toSet());
        List<Integer> expected = IntStream.range(0, from + to)
                .filter(partition -> partition == 0 || (partition >= from && !fed.contains(partition)))
                .boxed()
                .toList();
        awaitActive(expected);
        long waiting = source.bounds(0).end().offset() / 2
                + source.bounds(fed).values().stream()
                        .mapToLong(bounds -> bounds.end().offset())
                        .sum();
        eventually().untilAsserted(() -> assertThat(group.status(0).lagEvents()).isEqualTo(waiting));
        assertThat(snapshot()).noneMatch(event -> fed.contains(event.partition()));

        blocked.clear();
        assertAllInOrder();
    }

    @Test
    void r3FinishedPartitionsDoNotCountTowardsAShare() {
        source.create(8);
        send(1);
        source.resize(4);
        source.resize(8);
        join("a", "b", "c", "d");
        awaitActive(source.layout().current().partitions());
        eventually()
                .untilAsserted(() -> assertThat(admin.describe(group.name()).partitions().stream()
                                .collect(Collectors.groupingBy(
                                        partition -> "" + partition.owner(), Collectors.counting())))
                        .isEqualTo(Map.of("a", 2L, "b", 2L, "c", 2L, "d", 2L)));
    }

    @Test
    void r4EachGenerationsTokensExceedAllEarlierOnesEvenThoseClaimedLater() {
        source.create(16);
        join("a", "b");
        blocked.add(0);
        send(1);
        source.resize(48);
        send(1);
        eventually().until(() -> snapshot().stream().anyMatch(event -> event.partition() >= 16));
        for (String id : List.of("a", "b", "a", "b", "a")) {
            group.move(0, id);
        }
        blocked.clear();
        for (int size : List.of(16, 48, 16)) {
            source.resize(size);
            send(1);
        }
        assertAllInOrder();
        awaitActive(source.layout().current().partitions());

        List<GroupExport.Partition> records = admin.group(group.name()).export().partitions();
        long highest = 0;
        for (Generation generation : source.layout().generations()) {
            LongSummaryStatistics tokens = Stream.concat(
                            generation.partitions().stream()
                                    .map(partition -> records.get(partition).fencingToken()),
                            snapshot().stream()
                                    .filter(event -> generation.partitions().contains(event.partition()))
                                    .map(Handled::token))
                    .collect(Collectors.summarizingLong(token -> token));
            assertThat(tokens.getMin()).isGreaterThan(highest);
            highest = tokens.getMax();
        }
        assertTokensNeverFallForAKey();
    }

    @Test
    void aGroupThatWasOfflineThroughSeveralResizesKeepsEachKeysOrder() {
        source.create(3);
        join("a");
        send(1);
        group.awaitCaughtUp();
        group.leave("a");
        for (int size : List.of(7, 1, 12, 8)) {
            send(2);
            source.resize(size);
        }
        send(1);
        join("a", "b");
        assertAllInOrder();
    }

    @Test
    void aNewGroupFromLatestSkipsTheSealedGenerationsAndCanStillReplayThem() throws Exception {
        source.create(2);
        send(1);
        source.resize(3);
        send(1);
        group.join("a", processor -> processor.startFrom(StartFrom.LATEST).onEvent(this::handle));
        awaitActive(List.of(2, 3, 4));
        group.awaitCaughtUp();
        assertThat(handled).isEmpty();

        reset(null, "earliest", null);
        assertAllInOrder();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReplayGoesBackThroughTheGenerationsInOrderUnderHigherTokens(boolean withSource) throws Exception {
        source.create(2);
        join("a", "b");
        for (int size : List.of(5, 3)) {
            send(2);
            source.resize(size);
        }
        send(1);
        assertAllInOrder();
        awaitActive(List.of(7, 8, 9));
        assertThatThrownBy(() -> reset("1", "earliest", null)).hasMessageContaining("out of order");

        reset(null, "earliest", withSource ? source : null);

        eventually().until(() -> handled.size() == 2 * KEYS * rounds);
        assertTokensNeverFallForAKey();
        handled.subList(0, KEYS * rounds).clear();
        assertAllInOrder();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void skippingToLatestCoversGenerationsThatTheGroupHasNotSeen(boolean withSource) throws Exception {
        source.create(2);
        join("a");
        group.awaitCaughtUp();
        group.leave("a");
        send(1);
        source.resize(3);
        send(1);
        reset(null, "latest", withSource ? source : null);
        long resetMillis = System.currentTimeMillis();
        eventually().until(() -> System.currentTimeMillis() > resetMillis);
        rounds = 0;
        send(1);
        join("a");
        assertAllInOrder();
    }

    @Test
    void aPausedPartitionHoldsItsKeysBackThoughItIsAtItsEnd() {
        source.create(2);
        join("a");
        group.awaitCaughtUp();
        admin.group(group.name()).apply(Operation.pause("0"), "test");
        source.resize(4);
        send(1);
        awaitActive(List.of(0, 3, 5));
        admin.group(group.name()).apply(Operation.resume("0"), "test");
        assertAllInOrder();
    }

    @Test
    void theListenerClosesASealedPartitionBeforeItsSuccessorOpensAndManualCheckpointsAreAwaited() {
        source.create(1);
        List<String> calls = new CopyOnWriteArrayList<>();
        CompletableFuture<Runnable> checkpoint = new CompletableFuture<>();
        group.join(
                "a",
                processor -> processor
                        .manualCheckpoints()
                        .partitionListener(new PartitionListener() {
                            @Override
                            public void onOpen(PartitionContext partition) {
                                calls.add("open " + partition.lease().partition());
                            }

                            @Override
                            public void onClose(PartitionContext partition) {
                                calls.add("close " + partition.lease().partition());
                            }
                        })
                        .onEvent((event, partition) -> checkpoint.complete(() -> {
                            var unused = partition.checkpoint(event);
                        })));
        group.router().send("k", "1");
        source.resize(2);
        eventually().untilAsserted(() -> assertThat(group.status(0).error()).contains("checkpoints its last event"));
        assertThat(calls).containsExactly("open 0", "close 0");

        checkpoint.join().run();
        eventually()
                .untilAsserted(
                        () -> assertThat(calls).containsExactlyInAnyOrder("open 0", "close 0", "open 1", "open 2"));
    }

    @Test
    void anExportMadeHalfwayThroughAResizeGoesOnWhereItWas() {
        source.create(2);
        blocked.add(0);
        join("a");
        send(1);
        source.resize(4);
        send(1);
        awaitActive(List.of(0, 3, 5));
        group.leave("a");
        GroupExport export = admin.group(group.name()).export();
        admin.deleteGroup(group.name());
        admin.group(group.name()).importFrom(export);
        source.resize(3);
        send(1);
        blocked.clear();
        join("a");
        assertAllInOrder();
        assertTokensNeverFallForAKey();
    }

    @Test
    void recordsLeftFromALargerGroupGetTheirGenerationsTokens() {
        source.create(2);
        admin.createGroup(group.name(), 8);
        join("a");
        send(1);
        group.awaitCaughtUp();
        group.leave("a");
        join("a");
        send(1);
        source.resize(4);
        send(1);
        assertAllInOrder();
        assertTokensNeverFallForAKey();
    }

    @Test
    void aLookupByKeyNamesTheAgentThatIsReadingItNow() {
        source.create(2);
        blocked.add(0);
        join("a", "b", "c");
        send(1);
        source.resize(4);
        awaitActive(List.of(0, 3, 5));
        Map<Integer, String> owners = Map.of(0, "a", 3, "b", 5, "c");
        owners.forEach(group::move);
        try (OwnerLookup lookup = OwnerLookup.connect(group.store(), group.name())) {
            eventually()
                    .untilAsserted(() -> IntStream.range(0, 20).forEach(key -> {
                        int place = Router.partitionOf("k" + key, 4);
                        assertThat(lookup.ownerOfKey("k" + key).map(LiveAgent::id))
                                .contains(owners.get(place % 2 == 0 ? 0 : 2 + place));
                    }));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aStreamThatIsRecreatedSmallerAndThenResizedKeepsEachKeysOrder(StartFrom startFrom) throws Exception {
        source.create(6);
        group.join("a", processor -> processor.startFrom(startFrom).onEvent(this::handle));
        group.awaitCaughtUp();
        source.delete();
        source.create(2);
        awaitActive(List.of(0, 1));
        reset(null, "earliest", source);

        blocked.add(0);
        send(1);
        source.resize(4);
        send(1);
        awaitActive(List.of(0, 3, 5));
        blocked.clear();

        assertAllInOrder();
    }

    @Test
    void startingFromLatestSkipsNothingOfARecreatedStream() {
        source.create(2);
        source.resize(4);
        group.join("a", processor -> processor.startFrom(StartFrom.LATEST).onEvent(this::handle));
        group.awaitCaughtUp();
        group.leave("a");
        source.delete();
        source.create(2);
        send(1);
        source.resize(3);
        send(1);

        join("a");

        assertAllInOrder();
    }

    @Test
    void anEventThatWasGivenUpOnNeedsNoCheckpointByHand() {
        source.create(1);
        group.join(
                "a",
                processor -> processor.manualCheckpoints().skipAfter(1).onEvent((event, partition) -> {
                    checkState(event.text().equals("good"));
                    var unused = partition.checkpoint(event);
                }));
        List.of("bad", "good", "bad", "bad").forEach(text -> group.router().send("k", text));

        source.resize(2);

        awaitActive(List.of(1, 2));
    }

    @Test
    void aPartitionThatIsFinishedWhileItsResetIsBeingPlannedIsNotReplayedAlone() {
        source.create(1);
        blocked.add(0);
        join("a");
        send(1);
        source.resize(2);
        send(1);
        try (CheckpointReset reset = new CheckpointReset(group.store(), group.name())) {
            List<CheckpointReset.Change> changes = reset.plan("0", "earliest", source);
            blocked.clear();
            awaitActive(List.of(1, 2));

            assertThatThrownBy(() -> reset.apply(changes, source, "test")).hasMessageContaining("out of order");
        }
        assertAllInOrder();
    }

    /** It would override the positions in a handler's database, were the group restored from before a later resize. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theTimeOfAResetIsNotKeptForLaterGenerations(boolean running) throws Exception {
        source.create(1);
        join("a");
        if (!running) {
            group.leave("a");
        }
        reset(null, "latest", null);
        join("b");

        assertThat(admin.group(group.name()).export().attributes()).doesNotContainKey(StreamBinding.RESUME_AT);
    }

    private void join(String... ids) {
        for (String id : ids) {
            group.join(id, processor -> processor.onEvent(this::handle));
        }
    }

    private void handle(Event event, PartitionContext partition) {
        checkState(!blocked.contains(event.partition()), "blocked");
        handled.add(new Handled(
                event.key(),
                Integer.parseInt(event.text()),
                event.partition(),
                partition.lease().fencingToken()));
    }

    /** In each round every key gets one event, which holds the round's number. */
    private void send(int more) {
        for (int i = 0; i < more; i++) {
            String round = String.valueOf(++rounds);
            group.router()
                    .send(IntStream.range(0, KEYS)
                            .mapToObj(key -> NewEvent.of("k" + key, round))
                            .toList());
        }
    }

    private void reset(String partition, String to, Source through) throws InterruptedException {
        try (CheckpointReset reset = new CheckpointReset(group.store(), group.name())) {
            reset.apply(reset.plan(partition, to, through), through, "test");
        }
    }

    private void awaitActive(List<Integer> partitions) {
        eventually()
                .untilAsserted(() -> assertThat(admin.describe(group.name()).partitions())
                        .extracting(PartitionDescription::partition)
                        .isEqualTo(partitions));
    }

    private List<Handled> snapshot() {
        return List.copyOf(handled);
    }

    private <T> Collection<List<T>> byKey(Function<Handled, T> field) {
        return snapshot().stream()
                .collect(Collectors.groupingBy(Handled::key, Collectors.mapping(field, Collectors.toList())))
                .values();
    }

    private void assertAllInOrder() {
        group.awaitCaughtUp();
        assertThat(byKey(Handled::round))
                .hasSize(KEYS)
                .containsOnly(IntStream.rangeClosed(1, rounds).boxed().toList());
    }

    private void assertTokensNeverFallForAKey() {
        assertThat(byKey(Handled::token))
                .allSatisfy(tokens -> assertThat(tokens).isSorted());
    }
}
