package dev.leasehold.it.events;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.events.EventProcessor;
import dev.leasehold.events.StartFrom;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Routed;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import dev.leasehold.testkit.TestGroup;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ProcessorOnRealSourcesTest {
    private final String stream = "s-" + UUID.randomUUID();
    private final List<String> seen = new CopyOnWriteArrayList<>();

    private static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(90)).pollInterval(Duration.ofMillis(20));
    }

    private Source create(String uri) {
        Source source = Sources.open(uri, stream);
        source.create(1);
        return source;
    }

    @ParameterizedTest
    @EnumSource
    void e9ClosingDoesNotWaitForAnIdlePoll(Backend backend) {
        try (Source source = create(backend.uri());
                TestGroup group = new TestGroup(source)) {
            // The quickest of three, so that a pause of the machine is not held against it.
            long quickestMillis = Long.MAX_VALUE;
            for (int round = 0; round < 3; round++) {
                EventProcessor processor =
                        group.join("a" + round, builder -> builder.onEvent((event, partition) -> {}));
                group.router().send("k", "v");
                group.awaitCaughtUp();
                long began = System.nanoTime();
                processor.close();
                quickestMillis = Math.min(quickestMillis, (System.nanoTime() - began) / 1_000_000);
            }
            assertThat(quickestMillis).isLessThan(1_000);
            eventually()
                    .until(() -> Thread.getAllStackTraces().keySet().stream()
                            .noneMatch(thread -> thread.getName()
                                    .matches("leasehold-" + group.name() + "-(reader|monitor|timer|handler.*)")));
        }
    }

    @ParameterizedTest
    @EnumSource
    void e10SourceRestartShowsAsAnErrorAndLosesNeitherLeaseNorEvents(Backend backend) {
        Set<Long> tokens = ConcurrentHashMap.newKeySet();
        create(backend.uri()).close();
        String impatient = backend == Backend.KAFKA ? "?default.api.timeout.ms=3000&request.timeout.ms=3000" : "";
        try (Source source = Sources.open(backend.uri() + impatient, stream);
                TestGroup group = new TestGroup(source, Duration.ofSeconds(30))) {
            group.join(
                    "a",
                    builder -> builder.onEvent((event, partition) -> {
                        seen.add(event.text());
                        tokens.add(partition.lease().fencingToken());
                    }));
            group.router().send("k", "before");
            group.awaitCaughtUp();

            backend.duringOutage(() -> {
                eventually().until(() -> group.status(0).stalled());
                assertThat(group.status(0).error()).containsIgnoringCase(source.kind());
            });

            eventually().until(() -> !group.status(0).stalled());
            group.router().send("k", "after");
            group.awaitCaughtUp();
            assertThat(seen).containsExactly("before", "after");
            assertThat(tokens).hasSize(1);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"REDIS", "POSTGRESQL"})
    void runningGroupTrimsWhatItHasStoredAndNoMore(Backend backend) {
        try (Source source = create(backend.uri());
                TestGroup group = new TestGroup(source)) {
            source.retention().orElseThrow().setPeriod(Duration.ZERO);
            group.router().send("k", "good");
            group.join(
                    "a",
                    builder -> builder.statusInterval(Duration.ofMillis(5)).onEvent((event, partition) -> {
                        checkState(event.text().equals("good"));
                        seen.add(event.text());
                    }));
            eventually().until(() -> seen.size() == 1);
            group.router().send("k", "bad");
            eventually()
                    .during(Duration.ofMillis(600))
                    .until(() -> source.bounds(0).start().offset() == 1);
        }
    }

    /** With the longer interval it is closed before its first round, and with the shorter one before its sixtieth. */
    @ParameterizedTest
    @CsvSource({"REDIS, PT1H", "POSTGRESQL, PT1H", "REDIS, PT2S"})
    void aProcessorThatRunsBrieflyTrimsToo(Backend backend, Duration interval) {
        try (Source source = create(backend.uri());
                TestGroup group = new TestGroup(source)) {
            group.router().send("k", "old");
            EventProcessor earlier = group.join("a", builder -> builder.onEvent((event, partition) -> {}));
            group.awaitCaughtUp();
            earlier.close();
            source.retention().orElseThrow().setPeriod(Duration.ZERO);
            group.router().send("k", "new");

            EventProcessor processor = group.join(
                    "b",
                    builder -> builder.statusInterval(interval).onEvent((event, partition) -> seen.add(event.text())));
            eventually().until(() -> seen.size() == 1);
            if (interval.toHours() > 0) {
                processor.close();
            }

            eventually().until(() -> source.bounds(0).start().offset() > 0);
        }
    }

    @Test
    void followsAKafkaTopicThatGrows() throws Exception {
        try (Source source = create(Backend.KAFKA.uri());
                TestGroup group = new TestGroup(source);
                Admin admin = KafkaSourceTest.admin()) {
            group.join(
                    "a",
                    builder ->
                            builder.startFrom(StartFrom.LATEST).onEvent((event, partition) -> seen.add(event.text())));
            group.awaitCaughtUp();
            admin.createPartitions(Map.of(stream, NewPartitions.increaseTo(2)))
                    .all()
                    .get();
            eventually().until(() -> source.layout().current().size() == 2);
            source.append(source.layout().current(), List.of(new Routed(1, NewEvent.of(null, "new"))));
            group.awaitCaughtUp();
            assertThat(seen).containsExactly("new");
        }
    }
}
