package dev.leasehold.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.source.Event;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Position;
import dev.leasehold.source.Routed;
import dev.leasehold.source.memory.InMemorySource;
import dev.leasehold.testkit.TestGroup;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;

/** A two-partition stream in memory, a group on it, and a record of what handlers saw. */
abstract class ProcessorFixture {
    final InMemorySource source = new InMemorySource("orders", 2);
    final TestGroup group = new TestGroup(source);
    final List<String> seen = new CopyOnWriteArrayList<>();

    @AfterEach
    void closeGroup() {
        group.close();
    }

    /** Appends events named like "0:4", for partition 0 and number 4. */
    void send(int partition, int from, int to) {
        source.append(
                source.layout().current(),
                IntStream.rangeClosed(from, to)
                        .mapToObj(n -> new Routed(partition, NewEvent.of("k" + partition, partition + ":" + n)))
                        .toList());
    }

    static List<String> named(int partition, int from, int to) {
        return IntStream.rangeClosed(from, to)
                .mapToObj(n -> partition + ":" + n)
                .toList();
    }

    List<String> seenOf(int partition) {
        return seen.stream().filter(text -> text.startsWith(partition + ":")).toList();
    }

    void note(Event event, PartitionContext partition) {
        seen.add(event.text());
    }

    long checkpoint(int partition) {
        return group.checkpoint(partition).map(Position::offset).orElse(-1L);
    }

    static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(30)).pollInterval(Duration.ofMillis(10));
    }

    void awaitStalled(int partition, String... inError) {
        eventually().untilAsserted(() -> {
            assertThat(group.status(partition).stalled()).isTrue();
            assertThat(group.status(partition).error()).contains(inError);
        });
    }
}
