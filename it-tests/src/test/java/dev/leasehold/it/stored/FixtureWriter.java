package dev.leasehold.it.stored;

import static java.util.Objects.requireNonNull;

import dev.leasehold.it.support.PostgresServer;
import dev.leasehold.it.support.RedisServer;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Has today's code write every stored format to real servers, and dumps them. It runs only when it is named. */
class FixtureWriter {
    @Test
    void write() throws Exception {
        String release = requireNonNull(System.getProperty("fixture"), "name the new folder with -Dfixture=RELEASE");
        Path folder = Files.createDirectory(StoredFormatTest.FIXTURES.resolve(release));
        try (EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();
                RedisServer redis = new RedisServer();
                PostgresServer postgres = new PostgresServer();
                GroupStory groups = new GroupStory(zooKeeper.address())) {
            StreamStory.write(zooKeeper.address(), "shipping", redis.uri());
            StreamStory.write(zooKeeper.address(), "billing", postgres.createDatabase("fixture"));
            groups.write(folder.resolve("export.json"));

            ZooKeeperDump.save(zooKeeper.address(), folder.resolve("zookeeper.txt"));
            RedisDump.save(redis, folder.resolve("redis.txt"));
            Files.writeString(folder.resolve("postgres.sql"), postgres.dump("fixture"));
        }
    }
}
