package dev.leasehold.it.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.admin.Admin;
import dev.leasehold.events.EventProcessor;
import dev.leasehold.source.Retention;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import dev.leasehold.testkit.TestGroup;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What becomes of the events that a stream kept for a group, once the group is deleted. */
class DeletedGroupTest {
    private Source source;
    private Retention retention;
    private TestGroup survivor;
    private Admin admin;

    private void createStream(Backend backend, Duration period) {
        source = Sources.open(backend.uri(), "s-" + UUID.randomUUID());
        source.create(1);
        retention = source.retention().orElseThrow();
        retention.setPeriod(period);
        survivor = new TestGroup(source);
        admin = Admin.connect(survivor.store());
    }

    @AfterEach
    void close() {
        admin.close();
        survivor.close();
        source.close();
    }

    private static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(90)).pollInterval(Duration.ofMillis(20));
    }

    private void runOnce(String group) {
        try (EventProcessor processor = EventProcessor.builder()
                .connect(survivor.store())
                .group(group)
                .source(source)
                .onEvent((event, partition) -> {})
                .build()) {
            processor.start();
        }
        assertThat(retention.groups()).containsKey(group);
    }

    private void startSurvivor() {
        survivor.join(
                "a", builder -> builder.statusInterval(Duration.ofMillis(2)).onEvent((event, partition) -> {}));
    }

    @ParameterizedTest
    @EnumSource(names = {"REDIS", "POSTGRESQL"})
    void anotherGroupTrimsWhatOnlyTheDeletedOneHeldBack(Backend backend) {
        createStream(backend, Duration.ZERO);
        runOnce("gone");
        survivor.router().send("k", "v");
        startSurvivor();
        survivor.awaitCaughtUp();
        assertThat(source.bounds(0).start().offset()).isZero();

        admin.deleteGroup("gone");

        eventually().until(() -> source.bounds(0).start().offset() == 1);
        assertThat(retention.groups()).containsOnlyKeys(survivor.name());
    }

    /** The groups are looked at in the order of their names, so all have been once the last is dropped. */
    @Test
    void groupsThatMayStillReadAreKept() throws InterruptedException {
        createStream(Backend.REDIS, Duration.ZERO);
        runOnce("offline");
        runOnce("moved");
        admin.group("moved").sealAndExport("test");
        admin.deleteGroup("moved");
        admin.createGroup("namesake", 1);
        admin.deleteGroup("namesake");
        retention.record("namesake", Map.of());
        retention.record("elsewhere", Map.of());
        retention.record("not a group's name", Map.of());
        runOnce("zz");
        admin.deleteGroup("zz");

        startSurvivor();

        eventually().until(() -> !retention.groups().containsKey("zz"));
        assertThat(retention.groups())
                .containsOnlyKeys(survivor.name(), "offline", "moved", "namesake", "elsewhere", "not a group's name");
    }

    @Test
    void aLaterGroupOfThatNameInAnotherEnsembleIsKept() {
        createStream(Backend.REDIS, Duration.ZERO);
        runOnce("gone");
        admin.deleteGroup("gone");
        startSurvivor();
        eventually().until(() -> !retention.groups().containsKey("gone"));

        retention.record("gone", Map.of());
        runOnce("zz");
        admin.deleteGroup("zz");

        eventually().until(() -> !retention.groups().containsKey("zz"));
        assertThat(retention.groups()).containsKey("gone");
    }

    @Test
    void aDeletedGroupKeepsItsEventsForOneMorePeriod() {
        Duration period = Duration.ofSeconds(1);
        createStream(Backend.REDIS, period);
        runOnce("gone");
        startSurvivor();
        long began = System.currentTimeMillis();

        admin.deleteGroup("gone");

        eventually().until(() -> !retention.groups().containsKey("gone"));
        assertThat(System.currentTimeMillis() - began).isGreaterThanOrEqualTo(period.toMillis());
    }
}
