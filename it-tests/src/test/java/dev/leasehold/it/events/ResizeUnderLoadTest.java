package dev.leasehold.it.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.io.Closer;
import dev.leasehold.admin.Admin;
import dev.leasehold.admin.Operation;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.events.EventProcessor;
import dev.leasehold.events.PartitionContext;
import dev.leasehold.it.support.Cli;
import dev.leasehold.it.support.PostgresServer;
import dev.leasehold.source.Event;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import dev.leasehold.source.postgres.PostgresOutbox;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A stream goes from 16 partitions to 48 and back, through the command, while two groups read it and a producer runs. */
class ResizeUnderLoadTest {
    private static final int KEYS = 100;

    private final String name = "s-" + UUID.randomUUID();

    @AutoClose
    private final Closer started = Closer.create();

    @TempDir
    Path directory;

    private EmbeddedZooKeeper zooKeeper;
    private Admin admin;
    private Backend backend;
    private Source source;

    /** A group in this JVM, which notes any event that is not its key's next, or comes under a lower token. */
    private final class Checker {
        final String group;
        final Map<String, Integer> rounds = new ConcurrentHashMap<>();
        final Map<String, Long> tokens = new ConcurrentHashMap<>();
        final Queue<String> faults = new ConcurrentLinkedQueue<>();

        Checker(String group) {
            this.group = group;
        }

        EventProcessor join() {
            EventProcessor processor = EventProcessor.builder()
                    .connect(zooKeeper.address())
                    .group(group)
                    .source(source)
                    .agent(agent -> agent.leaseDuration(Duration.ofSeconds(30)))
                    .statusInterval(Duration.ofMillis(200))
                    .onEvent(this::check)
                    .build();
            started.register(processor::close);
            processor.start();
            return processor;
        }

        private void check(Event event, PartitionContext partition) {
            long token = partition.lease().fencingToken();
            int expected = rounds.merge(event.key(), 1, Integer::sum);
            if (expected != Integer.parseInt(event.text()) || tokens.merge(event.key(), token, Math::max) != token) {
                faults.add(event + " is round " + event.text() + " with token " + token + "; expected " + expected);
            }
        }

        void awaitRound(int round) {
            eventually().until(() -> rounds.size() == KEYS && Collections.min(rounds.values()) >= round);
            assertThat(faults).isEmpty();
        }

        void awaitProgress() {
            awaitRound(rounds.values().stream().reduce(0, Math::max) + 10);
        }
    }

    private void open(Backend chosen) {
        backend = chosen;
        String uri = backend.uri();
        zooKeeper = EmbeddedZooKeeper.start();
        started.register(zooKeeper::close);
        admin = Admin.connect(zooKeeper.address());
        started.register(admin::close);
        source = Sources.open(uri, name);
        started.register(source::close);
        source.create(16);
    }

    @ParameterizedTest
    @EnumSource(names = {"REDIS", "POSTGRESQL"})
    void nothingIsLostRepeatedOrOutOfOrderAndNoSendFails(Backend chosen) {
        open(chosen);
        List<Checker> groups = List.of(new Checker("billing"), new Checker("shipping"));
        for (Checker group : groups) {
            group.join();
            group.join();
        }
        try (KeyedLoad load = new KeyedLoad(source, KEYS)) {
            groups.forEach(Checker::awaitProgress);
            for (int partitions : List.of(48, 16)) {
                Cli.run(resize(partitions)).succeeded();
                for (Checker group : groups) {
                    awaitInCurrentGeneration(group.group, partitions);
                    group.awaitProgress();
                }
            }
            int sent = load.stop();
            for (Checker group : groups) {
                group.awaitRound(sent);
                assertThat(group.rounds.values()).containsOnly(sent);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"REDIS", "POSTGRESQL"})
    void killingTheCommandAndAConsumerMidwayLosesNothingAndKeepsTheOrder(Backend chosen) throws Exception {
        open(chosen);
        Checker offline = new Checker("offline");
        offline.join().close();
        try (ConsumerFleet fleet = new ConsumerFleet(directory, zooKeeper.address(), backend, name);
                KeyedLoad load = new KeyedLoad(source, KEYS)) {
            fleet.start("survivor", "20s");
            Process victim = fleet.start("victim", "2s");
            eventually()
                    .ignoreException(LeaseholdException.class)
                    .untilAsserted(() -> assertThat(admin.describe(name).partitions())
                            .extracting(PartitionDescription::owner)
                            .containsOnly("survivor", "victim"));
            if (source instanceof PostgresOutbox outbox) {
                try (Connection transaction = PostgresServer.shared().connect()) {
                    transaction.setAutoCommit(false);
                    outbox.append(transaction, NewEvent.of("k0", "rolled back"));
                    Process waitingForTheSeal = startResize();
                    PostgresOutboxTest.awaitSealWaiting();
                    waitingForTheSeal.destroyForcibly().waitFor();
                    transaction.rollback();
                }
            }
            // The paused partition keeps the group between the generations, and the offline group keeps the command
            // waiting.
            admin.group(name).apply(Operation.pause("0"), "test");
            Process command = startResize();
            eventually().until(() -> source.layout().current().size() == 48);
            assertThat(command.isAlive()).isTrue();
            victim.destroyForcibly().waitFor();
            command.destroyForcibly().waitFor();
            admin.group(name).apply(Operation.resume("0"), "test");

            Cli.run("stream", "resize", "--source", backend.uri(), "--stream", name, "--partitions", "48")
                    .succeeded();
            assertThat(source.layout().generations()).hasSize(2);
            awaitInCurrentGeneration(name, 48);
            source.resize(16);
            awaitInCurrentGeneration(name, 16);
            offline.join();
            Cli.run(resize(16)).succeeded();

            int sent = load.stop();
            offline.awaitRound(sent);
            eventually()
                    .untilAsserted(() -> assertThat(fleet.countInOrder(true).values())
                            .hasSize(KEYS)
                            .containsOnly(sent));
        }
    }

    private String[] resize(int partitions) {
        return new String[] {
            "stream", "resize", "--source", backend.uri(), "--stream", name, "--partitions", "" + partitions, "--wait"
        };
    }

    private Process startResize() {
        Cli command = Cli.start(resize(48));
        started.register(command::close);
        return command.process();
    }

    private void awaitInCurrentGeneration(String group, int partitions) {
        List<Integer> current = source.layout().current().partitions();
        eventually()
                .untilAsserted(() -> assertThat(admin.describe(group).partitions())
                        .allMatch(partition -> partition.owner() != null)
                        .extracting(PartitionDescription::partition)
                        .hasSize(partitions)
                        .isEqualTo(current));
    }

    private static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(90)).pollInterval(Duration.ofMillis(20));
    }
}
