package dev.leasehold.it.events;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.leasehold.admin.Admin;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.cli.Main;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.events.Router;
import dev.leasehold.it.support.Programs;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Real {@code consume} processes come and go while a producer runs. They append to one file, which orders their lines. */
class ConsumersUnderLoadTest {
    private static final int KEYS = 20;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final String name = "s-" + UUID.randomUUID();
    private final List<Process> consumers = new ArrayList<>();
    private final AtomicBoolean producing = new AtomicBoolean(true);

    @TempDir
    Path directory;

    @AfterEach
    void stopEverything() {
        producing.set(false);
        consumers.forEach(consumer -> consumer.destroyForcibly().onExit().join());
    }

    @ParameterizedTest
    @EnumSource
    void everyEventArrivesInKeyOrderAndOnlyAKillRepeatsAny(Backend backend) throws Exception {
        try (EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();
                Admin admin = Admin.connect(zooKeeper.address());
                Source source = Sources.open(backend.uri(), name)) {
            source.create(6);
            CompletableFuture<Integer> rounds =
                    CompletableFuture.supplyAsync(() -> produce(source), task -> new Thread(task).start());
            String[] command = {
                "consume",
                "--connect",
                zooKeeper.address(),
                "--source",
                backend.uri(),
                "--stream",
                name,
                "--group",
                name
            };

            Process first = start(command, "first", "20s");
            awaitAtWork(admin, "first");
            start(command, "second", "20s");
            awaitAtWork(admin, "first", "second");
            first.destroy();
            assertThat(first.waitFor()).isZero();
            awaitAtWork(admin, "second");
            assertThat(countInOrder(false)).hasSize(KEYS);

            Process victim = start(command, "victim", "1s");
            awaitAtWork(admin, "second", "victim");
            victim.destroyForcibly().waitFor();
            awaitAtWork(admin, "second");
            producing.set(false);

            int sent = rounds.get();
            await().atMost(Duration.ofSeconds(90))
                    .untilAsserted(() -> assertThat(countInOrder(true).values())
                            .hasSize(KEYS)
                            .containsOnly(sent));
            stopEverything();
        }
    }

    private int produce(Source source) {
        Router router = new Router(source);
        int round = 0;
        while (producing.get()) {
            String value = String.valueOf(++round);
            router.send(IntStream.range(0, KEYS)
                    .mapToObj(key -> NewEvent.of("k" + key, value))
                    .toList());
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        return round;
    }

    private Process start(String[] command, String id, String lease) throws IOException {
        List<String> line = Programs.java(Programs.smallJvm(128), Main.class, command);
        line.addAll(List.of("--id", id, "--lease", lease));
        Process consumer = new ProcessBuilder(line)
                .redirectOutput(Redirect.appendTo(directory.resolve("events").toFile()))
                .redirectError(Redirect.DISCARD)
                .start();
        consumers.add(consumer);
        return consumer;
    }

    /** Waits until exactly these own the partitions, and every key has moved on since. */
    private void awaitAtWork(Admin admin, String... ids) throws IOException {
        await().atMost(Duration.ofSeconds(90))
                .ignoreException(LeaseholdException.class)
                .untilAsserted(() -> assertThat(admin.describe(name).partitions())
                        .extracting(PartitionDescription::owner)
                        .containsOnly(ids));
        Map<String, Integer> before = countInOrder(true);
        await().atMost(Duration.ofSeconds(90))
                .untilAsserted(() -> assertThat(countInOrder(true))
                        .hasSize(KEYS)
                        .allSatisfy((key, count) -> assertThat(count).isGreaterThan(before.getOrDefault(key, 0))));
    }

    /** Each key's highest value, checking that none came before its predecessor. */
    private Map<String, Integer> countInOrder(boolean mayRepeat) throws IOException {
        String text = Files.readString(directory.resolve("events"));
        Map<String, Integer> highest = new HashMap<>();
        for (String line : text.substring(0, text.lastIndexOf('\n') + 1).lines().toList()) {
            JsonNode event = JSON.readTree(line);
            int value = event.get("value").asInt();
            int next = highest.getOrDefault(event.get("key").asText(), 0) + 1;
            checkState(mayRepeat ? value <= next : value == next, "expected %s, but got %s", next, line);
            highest.merge(event.get("key").asText(), value, Math::max);
        }
        return highest;
    }
}
