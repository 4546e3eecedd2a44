package dev.leasehold.service.scaling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupAdmin;
import dev.leasehold.core.store.InMemoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandRunnerTest {
    @AutoClose
    private final Admin admin = Admin.connect(new InMemoryStore(System::currentTimeMillis));

    private final GroupAdmin group = admin.group("orders");
    private final AtomicLong nanos = new AtomicLong();

    @TempDir
    Path folder;

    @BeforeEach
    void decideOnThree() {
        admin.createGroup("orders", 8);
        SharedState.update(group, state -> state.with(new Decision(3, "", 0, null)));
    }

    @Test
    void aFailedCommandIsReportedAndTriedAgainAfterAPause() throws IOException {
        CommandRunner runner =
                runner("echo $LEASEHOLD_GROUP {agents} >> runs; test -e repaired", Duration.ofMinutes(1));

        runner.advance();
        runner.advance();
        assertThat(state().error()).isEqualTo("the command exited with 1");
        Files.createFile(folder.resolve("repaired"));
        nanos.addAndGet(Duration.ofSeconds(1).toNanos());
        runner.advance();
        runner.advance();

        assertThat(Files.readAllLines(folder.resolve("runs"))).containsExactly("orders 3", "orders 3");
        assertThat(state().error()).isNull();
    }

    @Test
    void theRunOfADeadInstanceIsTakenOverOnlyAfterItsTimeout() {
        SharedState.update(group, state -> state.withCommand(null, "of a dead instance", null));
        CommandRunner runner = runner("true", Duration.ofMinutes(1));

        runner.advance();
        nanos.addAndGet(Duration.ofSeconds(60).toNanos());
        runner.advance();
        assertThat(state().applied()).isNull();
        nanos.addAndGet(Duration.ofSeconds(16).toNanos());
        runner.advance();

        assertThat(state().applied()).isEqualTo(3);
    }

    @Test
    void aCommandThatHangsIsEnded() {
        runner("exec sleep 600", Duration.ofMillis(50)).advance();

        assertThat(state().error()).contains("timeout");
        await().atMost(Duration.ofSeconds(30))
                .until(() -> ProcessHandle.current()
                        .children()
                        .noneMatch(
                                child -> child.info().commandLine().orElse("").contains("sleep 600")));
    }

    private CommandRunner runner(String script, Duration timeout) {
        return new CommandRunner(
                "orders", group, List.of("sh", "-c", "cd \"$0\"; " + script, folder.toString()), timeout, nanos::get);
    }

    private SharedState state() {
        return SharedState.update(group, state -> state);
    }
}
