package dev.leasehold.it.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Real {@code consume} processes come and go while a producer runs. */
class ConsumersUnderLoadTest {
    private static final int KEYS = 20;

    private final String name = "s-" + UUID.randomUUID();

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void everyEventArrivesInKeyOrderAndOnlyAKillRepeatsAny(Backend backend) throws Exception {
        try (EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();
                Admin admin = Admin.connect(zooKeeper.address());
                Source source = Sources.open(backend.uri(), name);
                ConsumerFleet fleet = new ConsumerFleet(directory, zooKeeper.address(), backend, name)) {
            source.create(6);
            try (KeyedLoad load = new KeyedLoad(source, KEYS)) {
                Process first = fleet.start("first", "20s");
                awaitAtWork(admin, fleet, "first");
                fleet.start("second", "20s");
                awaitAtWork(admin, fleet, "first", "second");
                first.destroy();
                assertThat(first.waitFor()).isZero();
                awaitAtWork(admin, fleet, "second");
                assertThat(fleet.countInOrder(false)).hasSize(KEYS);

                Process victim = fleet.start("victim", "1s");
                awaitAtWork(admin, fleet, "second", "victim");
                victim.destroyForcibly().waitFor();
                awaitAtWork(admin, fleet, "second");
                int sent = load.stop();
                await().atMost(Duration.ofSeconds(90))
                        .untilAsserted(() -> assertThat(fleet.countInOrder(true).values())
                                .hasSize(KEYS)
                                .containsOnly(sent));
            }
        }
    }

    /** Waits until exactly these own the partitions, and every key has moved on since. */
    private void awaitAtWork(Admin admin, ConsumerFleet fleet, String... ids) throws IOException {
        await().atMost(Duration.ofSeconds(90))
                .ignoreException(LeaseholdException.class)
                .untilAsserted(() -> assertThat(admin.describe(name).partitions())
                        .extracting(PartitionDescription::owner)
                        .containsOnly(ids));
        Map<String, Integer> before = fleet.countInOrder(true);
        await().atMost(Duration.ofSeconds(90))
                .untilAsserted(() -> assertThat(fleet.countInOrder(true))
                        .hasSize(KEYS)
                        .allSatisfy((key, count) -> assertThat(count).isGreaterThan(before.getOrDefault(key, 0))));
    }
}
