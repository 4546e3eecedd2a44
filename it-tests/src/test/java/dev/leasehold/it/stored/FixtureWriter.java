package dev.leasehold.it.stored;

import static java.util.Objects.requireNonNull;

import dev.leasehold.it.support.PostgresServer;
import dev.leasehold.it.support.RedisServer;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Has today's code write every stored format to real servers, and dumps them. It runs only when it is named. */
class FixtureWriter {
    @AutoClose
    private final EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();

    @AutoClose
    private final RedisServer redis = new RedisServer();

    @AutoClose
    private final PostgresServer postgres = new PostgresServer();

    @Test
    void writeTheGroupsAndAStream() throws Exception {
        Path folder = Files.createDirectories(release());
        try (GroupStory groups = new GroupStory(zooKeeper.address())) {
            StreamStory.write(zooKeeper.address(), "shipping", redis.uri());
            StreamStory.write(zooKeeper.address(), "billing", postgres.createDatabase("fixture"));
            groups.write(folder.resolve("export.json"));
            dump(folder);
        }
    }

    @Test
    void writeAStreamInTheMiddleOfAResize() throws Exception {
        StreamStory.writeMidResize(zooKeeper.address(), "shipping", redis.uri());
        StreamStory.writeMidResize(zooKeeper.address(), "billing", postgres.createDatabase("fixture"));
        dump(Files.createDirectories(release().resolve("resizing")));
    }

    private static Path release() {
        return StoredGroupsTest.FIXTURES.resolve(
                requireNonNull(System.getProperty("fixture"), "name the new folder with -Dfixture=RELEASE"));
    }

    private void dump(Path folder) throws Exception {
        ZooKeeperDump.save(zooKeeper.address(), folder.resolve("zookeeper.txt"));
        RedisDump.save(redis, folder.resolve("redis.txt"));
        Files.writeString(folder.resolve("postgres.sql"), postgres.dump("fixture"));
    }
}
