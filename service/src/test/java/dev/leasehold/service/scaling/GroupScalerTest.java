package dev.leasehold.service.scaling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupDescription;
import dev.leasehold.admin.Operation;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.source.memory.InMemorySource;
import dev.leasehold.testkit.TestGroup;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Decisions for a running group whose partitions come and go. */
class GroupScalerTest {
    private final InMemorySource source = new InMemorySource("orders", 4);

    @AutoClose
    private final TestGroup group = new TestGroup(source, Duration.ofSeconds(20));

    @AutoClose
    private final Admin admin = Admin.connect(group.store());

    private final ScalingConfig config = new ScalingConfig();
    private Instant now = Instant.parse("2027-01-04T12:00:00Z");

    @Test
    void pausingEveryPartitionAsACheckpointResetDoesLeavesTheFleetAlone() {
        join("a", "b", "c");
        config.lagPerAgent = 0;
        GroupScaler scaler = scaler();
        assertThat(desired(scaler)).isEqualTo(3);

        IntStream.range(0, 4).forEach(this::pause);

        assertThat(desired(scaler)).isEqualTo(3);
    }

    @Test
    void theLastOldPartitionOfAResizeDoesNotCutTheFleetToOne() {
        join("a", "b", "c");
        config.minAgents = 3;
        config.lagPerAgent = 0;
        GroupScaler scaler = scaler();
        pause(0);

        source.resize(5);
        awaitGroup(described -> described.partitions().size() == 1);

        assertThat(desired(scaler)).isEqualTo(3);
    }

    @Test
    void aFinishedShrinkCutsTheFleetToTheNewCountAtOnce() {
        join("a", "b", "c");
        config.lagPerAgent = 0;
        GroupScaler scaler = scaler();

        source.resize(2);
        awaitGroup(described -> described.partitions().stream()
                .map(PartitionDescription::partition)
                .toList()
                .equals(List.of(4, 5)));

        assertThat(desired(scaler)).isEqualTo(2);
    }

    @Test
    void theUnknownLagOfAPausedPartitionIsNotAnsweredAsZero() {
        join("a");
        awaitGroup(described -> described.partitions().stream().allMatch(partition -> partition.lagEvents() != null));
        GroupScaler scaler = scaler();
        assertThat(desired(scaler)).isEqualTo(1);

        pause(2);
        awaitGroup(described -> described.partitions().get(2).owner() == null);

        assertThat(admin.describe(group.name()).partitions().get(2).lagEvents()).isNull();
        assertThat(desired(scaler)).isEqualTo(1);
        assertThat(scaler.answer().totalLag()).isNull();
    }

    @Test
    void anOldDecisionThatTheFleetHasOutgrownIsSetAside() {
        join("a");
        config.lagPerAgent = 0;
        config.minAgents = 2;
        assertThat(desired(scaler())).isEqualTo(2);
        join("b", "c", "d");
        assertThat(desired(scaler())).as("while the fleet may yet follow").isEqualTo(2);

        now = now.plus(Duration.ofDays(20));

        assertThat(desired(scaler())).isEqualTo(4);
    }

    private void join(String... ids) {
        for (String id : ids) {
            group.join(id, processor -> processor.onEvent((event, partition) -> {}));
        }
    }

    private void pause(int partition) {
        admin.group(group.name()).apply(Operation.pause(String.valueOf(partition)), "test");
    }

    private void awaitGroup(Predicate<GroupDescription> condition) {
        await().atMost(Duration.ofSeconds(30)).until(() -> admin.describe(group.name()), condition);
    }

    private GroupScaler scaler() {
        return new GroupScaler(group.name(), config, admin, () -> admin.describe(group.name()), () -> now);
    }

    private static int desired(GroupScaler scaler) {
        scaler.evaluate();
        return scaler.answer().desiredAgents();
    }
}
