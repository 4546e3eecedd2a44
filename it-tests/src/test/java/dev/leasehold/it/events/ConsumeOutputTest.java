package dev.leasehold.it.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.cli.Main;
import dev.leasehold.events.Router;
import dev.leasehold.it.support.Programs;
import dev.leasehold.it.support.RedisServer;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The {@code consume} command as a process whose output goes wrong. */
class ConsumeOutputTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @AutoClose
    private final EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();

    private Process consume;

    /** Its one event is larger than a pipe. */
    private void start(Redirect output) throws IOException {
        String uri = RedisServer.shared().uri();
        String stream = "s-" + UUID.randomUUID();
        try (Source source = Sources.open(uri, stream)) {
            source.create(1);
            new Router(source).send("k", "v".repeat(900_000));
        }
        String[] words = {
            "consume", "--connect", zooKeeper.address(), "--source", uri, "--stream", stream, "--group", "g"
        };
        consume = new ProcessBuilder(Programs.java(Programs.smallJvm(128), Main.class, words))
                .redirectOutput(output)
                .start();
    }

    @AfterEach
    void kill() {
        consume.destroyForcibly();
    }

    private int exitCode() {
        await().atMost(PATIENCE).until(() -> !consume.isAlive());
        return consume.exitValue();
    }

    @Test
    void aFullDiskIsAFailure() throws IOException {
        start(Redirect.to(new File("/dev/full")));

        assertThat(exitCode()).isEqualTo(1);
        assertThat(new String(consume.getErrorStream().readAllBytes(), UTF_8))
                .contains("cannot write to standard output");
    }

    @Test
    void aReaderThatHasHadEnoughIsNone() throws IOException {
        start(Redirect.PIPE);

        consume.getInputStream().close();

        assertThat(exitCode()).isZero();
    }

    @Test
    void aSignalEndsItThoughNobodyReads() throws IOException {
        start(Redirect.PIPE);
        await().atMost(PATIENCE).until(() -> consume.getInputStream().available() > 0);

        Programs.signal(consume, "TERM");

        assertThat(exitCode()).isZero();
    }
}
