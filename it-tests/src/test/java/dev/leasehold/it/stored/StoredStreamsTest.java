package dev.leasehold.it.stored;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.Operation;
import dev.leasehold.it.support.PostgresServer;
import dev.leasehold.it.support.RedisServer;
import dev.leasehold.source.Event;
import dev.leasehold.source.Generation;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Reads on in the streams that each release wrote: as the group "shipping" in Redis, and as "billing" in PostgreSQL.
 * {@link StreamStory} tells what is in them.
 */
@ParameterizedClass
@MethodSource("dev.leasehold.it.stored.StoredGroupsTest#releases")
class StoredStreamsTest {
    @Parameter
    Path release;

    @AutoClose
    private final EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();

    private RedisServer redis;
    private String uri;

    @AfterEach
    void stopRedis() {
        if (redis != null) {
            redis.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shipping", "billing"})
    void aProcessorReadsOnInOrder(String group) throws Exception {
        try (Source source = load(release, group)) {
            assertThat(source.retention().orElseThrow().period()).isEqualTo(StreamStory.RETENTION);
            assertThat(source.retention().orElseThrow().groups()).containsOnlyKeys(group);
            StreamStory.send(source, 24, 27);
            source.resize(3);
            StreamStory.send(source, 27, 30);

            assertReads(group, source, IntStream.range(12, 30));
            assertReads("newcomer", source, IntStream.range(6, 30));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shipping", "billing"})
    void aProcessorFinishesAResizeInOrder(String group) throws Exception {
        try (Source source = load(release.resolve("resizing"), group);
                Admin admin = Admin.connect(zooKeeper.address())) {
            assertThat(source.layout().generations()).containsExactly(new Generation(2, 4), new Generation(6, 8));
            StreamStory.send(source, 24, 30);
            admin.group(group).apply(Operation.resume(StreamStory.HELD_UP), "test");

            assertReads(
                    group,
                    source,
                    IntStream.range(12, 30)
                            .filter(order ->
                                    order >= 24 || StreamStory.keyOf(order).equals(StreamStory.HELD_UP_KEY)));
            assertReads("newcomer", source, IntStream.range(12, 30));
        }
    }

    private Source load(Path folder, String group) throws Exception {
        ZooKeeperDump.load(folder.resolve("zookeeper.txt"), zooKeeper.address());
        if (group.equals("shipping")) {
            redis = new RedisServer();
            RedisDump.load(folder.resolve("redis.txt"), redis);
            uri = redis.uri();
        } else {
            uri = PostgresServer.shared()
                    .createDatabase(StoredGroupsTest.FIXTURES
                            .getParent()
                            .relativize(folder)
                            .toString()
                            .replaceAll("\\W", "_"));
            try (Connection connection = DriverManager.getConnection(uri);
                    Statement statement = connection.createStatement()) {
                statement.execute(Files.readString(folder.resolve("postgres.sql")));
            }
        }
        return Sources.open(uri, "orders");
    }

    private void assertReads(String group, Source source, IntStream orders) {
        List<Integer> numbers = orders.boxed().toList();
        Map<String, List<String>> expected = numbers.stream()
                .collect(groupingBy(
                        StreamStory::keyOf,
                        mapping(order -> "order " + order + ", id-" + order + ", north", toList())));

        Map<String, List<String>> read =
                StreamStory.handle(zooKeeper.address(), group, uri, source, numbers.size()).stream()
                        .collect(groupingBy(
                                Event::key,
                                mapping(
                                        event -> String.join(
                                                ", ",
                                                event.text(),
                                                event.id(),
                                                event.headers().get("region")),
                                        toList())));

        assertThat(read).isEqualTo(expected);
    }
}
