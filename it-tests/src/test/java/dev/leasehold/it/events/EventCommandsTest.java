package dev.leasehold.it.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.leasehold.admin.Admin;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.admin.internal.Catalog;
import dev.leasehold.admin.internal.StoreCalls;
import dev.leasehold.cli.Main;
import dev.leasehold.core.store.Store;
import dev.leasehold.events.CheckpointReset;
import dev.leasehold.it.support.PostgresServer;
import dev.leasehold.it.support.RedisServer;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import dev.leasehold.testkit.TestGroup;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The stream, produce, consume and checkpoint commands, run in this JVM. */
class EventCommandsTest {
    private static EmbeddedZooKeeper zooKeeper;

    private final String name = "s-" + UUID.randomUUID();
    private final String redis = RedisServer.shared().uri();

    @TempDir
    Path directory;

    private record Result(int exit, String out, String err) {}

    /** A running {@code consume}. */
    private final class Consuming implements AutoCloseable {
        final StringWriter out = new StringWriter();
        final Thread thread = new Thread(
                () -> run(out, new StringWriter(), "consume", "--source", redis, "--stream", name, "--group", name));

        Consuming() {
            thread.start();
        }

        void awaitKeys(String... keys) {
            eventually()
                    .untilAsserted(() -> assertThat(out.toString()
                                    .lines()
                                    .map(line -> json(line).get("key").asText()))
                            .containsExactly(keys));
        }

        @Override
        public void close() {
            thread.interrupt();
            Uninterruptibles.joinUninterruptibly(thread);
        }
    }

    @BeforeAll
    static void startZooKeeper() {
        zooKeeper = EmbeddedZooKeeper.start();
    }

    @AfterAll
    static void stopZooKeeper() {
        zooKeeper.close();
    }

    @BeforeEach
    void createStream() {
        assertThat(onStream("stream", "create", "--partitions", "1").exit()).isZero();
    }

    private static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(60)).pollInterval(Duration.ofMillis(20));
    }

    private static JsonNode json(String text) {
        try {
            return new ObjectMapper().readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int run(Writer out, Writer err, String... words) {
        return Main.run(new PrintWriter(out), new PrintWriter(err), with(words, "--connect", zooKeeper.address()));
    }

    private static Result run(String... words) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        return new Result(run(out, err, words), out.toString(), err.toString());
    }

    private static String[] with(String[] words, String... more) {
        return Stream.concat(Stream.of(words), Stream.of(more)).toArray(String[]::new);
    }

    private Result onStream(String... words) {
        return run(with(words, "--source", redis, "--stream", name));
    }

    private Result produce(String csv) throws IOException {
        return onStream(
                "produce",
                "--key-field",
                "id",
                Files.writeString(directory.resolve("in.csv"), csv).toString());
    }

    private JsonNode firstPartition() {
        return json(run("group", "describe", name, "--json").out()).at("/partitions/0");
    }

    @Test
    void producedRecordsAreConsumedOnceAcrossARestart() throws IOException {
        assertThat(produce("id,note\na,\"é\n\"\n").out()).contains("Sent 1 record");
        try (Consuming first = new Consuming()) {
            first.awaitKeys("a");
            JsonNode event = json(first.out.toString());
            assertThat(event.get("value").asText()).isEqualTo("{\"id\":\"a\",\"note\":\"é\\n\"}");
            eventually().until(() -> firstPartition().get("checkpoint").equals(event.get("position")));
        }
        produce("id\nb\n");
        assertThat(json(onStream("stream", "describe", "--json").out())
                        .at("/groups/0/lagEvents")
                        .asInt())
                .isOne();
        try (Consuming second = new Consuming()) {
            second.awaitKeys("b");
        }
    }

    @Test
    void fileWithABadRecordSendsNothing() throws IOException {
        Result result = produce("id\na\nb,c\n");
        assertThat(result.exit()).isOne();
        assertThat(result.err()).contains("in.csv, line 3", "Nothing was sent");
        assertThat(json(onStream("stream", "describe", "--json").out())
                        .at("/partitions/0/events")
                        .asInt(-1))
                .isZero();
    }

    @Test
    void whatCouldNotBeWrittenIsNotCheckpointed() throws IOException {
        produce("id\na\n");
        Writer closed = Writer.nullWriter();
        closed.close();
        assertThat(run(closed, new StringWriter(), "consume", "--source", redis, "--stream", name, "--group", name))
                .isZero();
        assertThat(firstPartition().get("checkpoint").asText()).startsWith("0@");
    }

    @Test
    void checkpointSetReplaysALiveGroupWithOrWithoutTheSource() throws IOException {
        produce("id\na\nb\nc\n");
        try (Consuming live = new Consuming()) {
            live.awaitKeys("a", "b", "c");
            long token = firstPartition().get("fencingToken").asLong();
            assertThat(run("checkpoint", "set", name, "--to", "earliest", "--dry-run")
                            .out())
                    .contains("earliest", "Dry run");
            assertThat(run("checkpoint", "set", name, "0", "--to", "9", "--source", redis)
                            .err())
                    .contains("ends at 3");
            assertThat(run("checkpoint", "set", name, "0", "--to", "yesterday").err())
                    .contains("not earliest, latest");
            assertThat(run("checkpoint", "set", name, "7", "--to", "earliest").err())
                    .contains("no partition 7");
            assertThat(firstPartition().get("fencingToken").asLong()).isEqualTo(token);

            run("checkpoint", "set", name, "--to", "earliest");
            live.awaitKeys("a", "b", "c", "a", "b", "c");
            run("checkpoint", "set", name, "0", "--to", "2", "--source", redis);
            live.awaitKeys("a", "b", "c", "a", "b", "c", "c");
        }
    }

    @Test
    void latestMeansTheTimeOfTheCommandNotOfTheNextStart() throws IOException {
        produce("id\na\n");
        try (Consuming first = new Consuming()) {
            first.awaitKeys("a");
        }
        produce("id\nskipped\n");
        run("checkpoint", "set", name, "--to", "latest");
        produce("id\nb\n");
        try (Consuming second = new Consuming()) {
            second.awaitKeys("b");
        }
    }

    @Test
    void checkpointSetThatWasCutShortIsFinishedByRunningItAgain() throws Exception {
        produce("id\na\n");
        try (Consuming live = new Consuming();
                Source source = Sources.open(redis, name);
                CheckpointReset reset = new CheckpointReset(ZooKeeperOptions.at(zooKeeper.address()), name)) {
            live.awaitKeys("a");
            List<CheckpointReset.Change> unusable = List.of(new CheckpointReset.Change(0, null, "not a position"));
            assertThatThrownBy(() -> reset.apply(unusable, source, "test")).hasMessageContaining("not a position");
            assertThat(firstPartition().get("reason").asText()).contains("paused");

            run("checkpoint", "set", name, "--to", "earliest");
            live.awaitKeys("a", "a");
        }
    }

    @Test
    void groupWithoutAStreamTakesAnyText() {
        try (Admin admin = Admin.connect(zooKeeper.address())) {
            admin.createGroup(name, 2);
            run("checkpoint", "set", name, "--to", "page=7");
            run("checkpoint", "set", name, "1", "--to", "earliest");
            assertThat(admin.describe(name).partitions())
                    .extracting(PartitionDescription::checkpoint)
                    .containsExactly("page=7", null);
            assertThat(run("checkpoint", "set", name, "--to", "latest").exit()).isOne();
        }
    }

    @Test
    void trimWaitsForAGroupUntilItIsForgotten() throws IOException {
        onStream("stream", "create", "--partitions", "1", "--retention", "0");
        produce("id\na\nb\n");
        assertThat(onStream("stream", "trim").out()).contains("Deleted 0", "no group");
        try (Source source = Sources.open(redis, name)) {
            source.retention().orElseThrow().record("gone", Map.of());
            source.retention()
                    .orElseThrow()
                    .record("done", Map.of(0, source.bounds(0).end()));
        }
        assertThat(onStream("stream", "trim").out()).contains("Deleted 0");
        assertThat(onStream("stream", "forget", "--group", "gne").err()).contains("done, gone");
        onStream("stream", "forget", "--group", "gone");
        assertThat(onStream("stream", "trim").out()).contains("Deleted 2");
    }

    @Test
    void passwordIsNeitherPrintedNorStored() {
        String uri = PostgresServer.shared().uri() + "&password=hunter2";
        assertThat(run("consume", "--source", uri, "--stream", name, "--group", name))
                .matches(result -> result.exit() == 1 && result.err().contains("does not exist"))
                .asString()
                .doesNotContain("hunter2");
        try (Source source = Sources.open(uri, name);
                TestGroup group = new TestGroup(source);
                var store = group.store().connect(Store.Observer.NONE, Duration.ZERO)) {
            source.create(1);
            group.join("a", builder -> builder.onEvent((event, partition) -> {}));
            assertThat(new Catalog(new StoreCalls(store, Duration.ofSeconds(5)))
                            .open(group.name())
                            .plan()
                            .value()
                            .settings()
                            .attributes())
                    .isEqualTo(Map.of("stream", "postgresql/" + name, "stream.wholeFrom", "1"));
        }
    }
}
