package dev.leasehold.it.events;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Maps;
import dev.leasehold.events.CheckpointReset;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Event;
import dev.leasehold.source.Fetch;
import dev.leasehold.source.Generation;
import dev.leasehold.source.GroupLag;
import dev.leasehold.source.Layout;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Position;
import dev.leasehold.source.Reader;
import dev.leasehold.source.Retention;
import dev.leasehold.source.Routed;
import dev.leasehold.testkit.TestGroup;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the sources whose layout Leasehold owns must do besides. */
abstract class RetainingSourceContract extends SourceContract {
    @Override
    void expire(int partition, long offset) {
        Retention retention = source.retention().orElseThrow();
        retention.setPeriod(Duration.ZERO);
        retention.record("expiry", Map.of(partition, source.locate(partition, offset)));
        retention.trim(List.of(partition));
    }

    @Test
    void appendForAnotherGenerationIsRefusedWhole() {
        source.create(2);
        assertThat(source.append(new Generation(0, 1), List.of(new Routed(0, NewEvent.of("k", "v")))))
                .isFalse();
        assertThat(source.bounds(0).end().offset()).isZero();
    }

    @Test
    void trimmingWaitsForAGroupForTheSlowestGroupAndForThePeriod() throws Exception {
        source.create(1);
        Retention retention = source.retention().orElseThrow();
        List<Integer> all = List.of(0);
        send(1, 3);
        Position third = source.bounds(0).end();
        send(4, 5);
        Position fifth = source.bounds(0).end();
        assertThat(retention.period()).isEqualTo(Retention.DEFAULT_PERIOD);

        retention.setPeriod(Duration.ZERO);
        assertThat(retention.trim(all)).as("no group").isZero();
        retention.record("fast", Map.of(0, fifth));
        retention.record("slow", Map.of());
        assertThat(retention.trim(all)).as("a group that has not begun").isZero();
        retention.record("slow", Map.of(0, third));
        assertThat(retention.groups()).isEqualTo(Map.of("fast", Map.of(0, 5L), "slow", Map.of(0, 3L)));
        retention.setPeriod(Duration.ofHours(1));
        assertThat(retention.trim(all)).as("too young").isZero();
        retention.setPeriod(Duration.ZERO);
        assertThat(retention.trim(all)).isEqualTo(3);
        assertThat(readToEnd(0, third)).extracting(Event::text).containsExactly("v4", "v5");

        assertThat(retention.forget("slow")).isTrue();
        assertThat(retention.forget("slow")).isFalse();
        assertThat(retention.trim(all)).isEqualTo(2);
        send(6, 6);
        assertThat(readToEnd(0, fifth)).extracting(Event::text).containsExactly("v6");
    }

    @Test
    void aSealedGenerationIsRemovedOnlyOnceEveryGroupHasPassedItAndKeepsItsEnd() {
        source.create(1);
        Retention retention = source.retention().orElseThrow();
        retention.setPeriod(Duration.ZERO);
        send(1, 3);
        Position end = source.bounds(0).end();
        source.resize(2);
        source.resize(3);
        Supplier<List<Generation>> cleanUp = () -> {
            retention.trim(source.layout().partitions());
            return retention.cleanUp();
        };
        assertThat(cleanUp.get()).as("no group").isEmpty();
        retention.record("fast", Map.of(0, end));
        retention.record("slow", Map.of());
        assertThat(cleanUp.get()).as("a group that has not passed it").isEmpty();
        assertThat(GroupLag.of(source)).containsExactly(new GroupLag("fast", 0, 0), new GroupLag("slow", 3, 3));

        retention.record("slow", Map.of(0, end));
        assertThat(cleanUp.get()).containsExactly(new Generation(0, 1), new Generation(1, 2));

        assertThat(source.layout().generations()).containsExactly(new Generation(3, 3));
        assertThat(retention.groups().values()).containsOnly(Map.of());
        try (Reader reader = source.openReader()) {
            assertThat(firstFetch(reader, end)).isEqualTo(new Fetch.End(0));
            assertThat(firstFetch(reader, new Position(2, end.streamId(), end.cursor())))
                    .isInstanceOf(Fetch.Gap.class);
        }
    }

    @Test
    void anEmptyGenerationStaysWhileTheStreamHasNoGroup() {
        source.create(1);
        source.resize(2);
        assertThat(source.retention().orElseThrow().cleanUp()).isEmpty();
    }

    @Test
    void creatingAStreamThatWasResizedChangesNothing() {
        source.create(2);
        Layout resized = source.resize(3);

        source.create(2);

        assertThat(source.layout()).isEqualTo(resized);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aForgottenGroupHaltsAtEventsThatItMissedInALaterGeneration(boolean cleanedUp) throws Exception {
        source.create(1);
        Retention retention = source.retention().orElseThrow();
        List<String> seen = new CopyOnWriteArrayList<>();
        try (TestGroup group = new TestGroup(source)) {
            group.join("a", processor -> processor.onEvent((event, partition) -> {}));
            group.awaitCaughtUp();
            group.leave("a");
            retention.forget(group.name());
            source.resize(2);
            source.append(source.layout().current(), List.of(new Routed(1, NewEvent.of("k", "missed"))));
            source.resize(1);
            List<Integer> sealed = List.of(0, 1, 2);
            retention.setPeriod(Duration.ZERO);
            retention.record("other", Maps.transformValues(source.bounds(sealed), Bounds::end));
            await().until(() -> retention.trim(sealed) == 1);
            if (cleanedUp) {
                assertThat(retention.cleanUp()).hasSize(2);
            }
            group.router().send("k", "later");

            group.join("a", processor -> processor.onEvent((event, partition) -> seen.add(event.text())));

            await().atMost(Duration.ofSeconds(60))
                    .untilAsserted(() -> assertThat(group.status(1).error())
                            .contains("halted", "events 1 to 1 are no longer in the stream"));
            assertThat(seen).isEmpty();
            group.reset(1, source.bounds(1).end());
            group.awaitCaughtUp();
            assertThat(seen).containsExactly("later");
        }
    }

    @Test
    void aReplayWithoutTheSourceHoldsBackTheGenerationsThatWait() throws Exception {
        source.create(1);
        AtomicBoolean blocked = new AtomicBoolean();
        try (TestGroup group = new TestGroup(source);
                CheckpointReset reset = new CheckpointReset(group.store(), group.name())) {
            group.router().send("k", "old");
            source.resize(2);
            group.router().send("k", "new");
            group.join("a", processor -> processor.onEvent((event, partition) -> checkState(!blocked.get())));
            group.awaitCaughtUp();
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> GroupLag.of(source).get(0).lagEvents() == 0);
            blocked.set(true);

            reset.apply(reset.plan(null, "earliest", null), null, "test");

            await().atMost(Duration.ofSeconds(60))
                    .until(() -> GroupLag.of(source).get(0).lagEvents() == 2);
        }
    }

    @Test
    void aGroupThatComesBackAfterItsGenerationWasRemovedGoesOn() {
        source.create(2);
        Retention retention = source.retention().orElseThrow();
        List<String> seen = new CopyOnWriteArrayList<>();
        try (TestGroup group = new TestGroup(source)) {
            send(1, 1);
            group.join("a", processor -> processor.onEvent((event, partition) -> seen.add(event.text())));
            group.awaitCaughtUp();
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> GroupLag.of(source).get(0).lagEvents() == 0);
            group.leave("a");
            retention.setPeriod(Duration.ZERO);
            source.resize(3);
            retention.trim(source.layout().partitions());
            assertThat(retention.cleanUp()).hasSize(1);
            source.resize(1);
            send(2, 2);

            group.join(
                    "a",
                    processor -> processor
                            .statusInterval(Duration.ofMillis(5))
                            .onEvent((event, partition) -> seen.add(event.text())));

            group.awaitCaughtUp();
            assertThat(seen).containsExactly("v1", "v2");
            await("the running processor's own clean-up")
                    .atMost(Duration.ofSeconds(60))
                    .until(() -> source.layout().sealed().isEmpty());
        }
    }
}
