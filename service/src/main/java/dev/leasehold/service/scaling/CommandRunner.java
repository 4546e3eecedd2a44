package dev.leasehold.service.scaling;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.leasehold.admin.GroupAdmin;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a group's command when the number has changed. An instance first claims the run in ZooKeeper. If it dies, another
 * takes over once it has seen that claim for longer than the command may take, so the command must be repeatable.
 */
final class CommandRunner {
    private static final Logger LOG = LoggerFactory.getLogger(CommandRunner.class);
    private static final Duration TAKEOVER_MARGIN = Duration.ofSeconds(15);
    private static final Duration LONGEST_RETRY_PAUSE = Duration.ofMinutes(1);
    private static final int OUTPUT_BYTES = 1_000;

    private final String name;
    private final GroupAdmin group;
    private final List<String> command;
    private final Duration timeout;
    private final LongSupplier nanos;

    private @Nullable String seenRun;
    private long seenSince;
    private long retryPause;
    private long failedAt;
    private @Nullable UnaryOperator<SharedState> unrecorded;

    CommandRunner(String name, GroupAdmin group, List<String> command, Duration timeout, LongSupplier nanos) {
        checkArgument(!timeout.isZero(), "commandTimeout is 0");
        this.name = name;
        this.group = group;
        this.command = List.copyOf(command);
        this.timeout = timeout;
        this.nanos = nanos;
    }

    /** Runs the command if that is due and no other instance does, and waits for its end. */
    void advance() {
        recordResult();
        if (nanos.getAsLong() - failedAt < retryPause && retryPause > 0) {
            return;
        }
        String run = UUID.randomUUID().toString();
        SharedState state = SharedState.update(
                group, stored -> isDue(stored) ? stored.withCommand(null, run, stored.error()) : stored);
        if (!run.equals(state.run())) {
            return;
        }
        int agents = requireNonNull(state.decision()).agents();
        String error = execute(agents);
        if (error == null) {
            LOG.info("Scaled group {} to {} agents", name, agents);
            retryPause = 0;
        } else {
            LOG.warn("Could not scale group {} to {} agents, and will try again: {}", name, agents, error);
            failedAt = nanos.getAsLong();
            retryPause = Math.min(Math.max(TimeUnit.SECONDS.toNanos(1), 2 * retryPause), LONGEST_RETRY_PAUSE.toNanos());
        }
        unrecorded = stored ->
                run.equals(stored.run()) ? stored.withCommand(error == null ? agents : null, null, error) : stored;
        recordResult();
    }

    /** Kept until it is stored, so that an outage of ZooKeeper does not have the command run again. */
    private void recordResult() {
        if (unrecorded != null) {
            SharedState.update(group, unrecorded);
            unrecorded = null;
        }
    }

    private boolean isDue(SharedState state) {
        if (state.run() == null) {
            return state.decision() != null
                    && !Objects.equals(state.applied(), state.decision().agents());
        }
        if (!state.run().equals(seenRun)) {
            seenRun = state.run();
            seenSince = nanos.getAsLong();
        }
        return nanos.getAsLong() - seenSince > timeout.plus(TAKEOVER_MARGIN).toNanos();
    }

    /** Returns how it failed, or null. */
    private @Nullable String execute(int agents) {
        ProcessBuilder builder = new ProcessBuilder(command.stream()
                .map(word -> word.replace("{agents}", String.valueOf(agents)))
                .toList());
        builder.environment().put("LEASEHOLD_GROUP", name);
        builder.environment().put("LEASEHOLD_DESIRED_AGENTS", String.valueOf(agents));
        try {
            // Not a pipe, which agents that the command starts would keep open or fill.
            Path output = Files.createTempFile("leasehold-scale", ".log");
            try {
                String failure = await(builder.redirectErrorStream(true)
                        .redirectOutput(output.toFile())
                        .start());
                if (failure != null) {
                    logOutput(output);
                }
                return failure;
            } finally {
                Files.delete(output);
            }
        } catch (IOException e) {
            return Ascii.truncate("the command could not be run: " + e.getMessage(), OUTPUT_BYTES, "...");
        }
    }

    private @Nullable String await(Process process) throws IOException {
        String failure = "the command did not end within its timeout";
        try {
            process.getOutputStream().close();
            if (process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                return process.exitValue() == 0 ? null : "the command exited with " + process.exitValue();
            }
        } catch (InterruptedException closing) {
            // The flag stays clear, so that the claim can still be given back.
            failure = "the service stopped while the command ran";
        }
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        return failure;
    }

    /** Only to the log: it may hold what a reader of the API must not see. */
    private void logOutput(Path output) throws IOException {
        try (InputStream in = Files.newInputStream(output)) {
            in.skipNBytes(Math.max(0, Files.size(output) - OUTPUT_BYTES));
            String tail = new String(in.readNBytes(OUTPUT_BYTES), StandardCharsets.UTF_8).strip();
            if (!tail.isEmpty()) {
                LOG.warn("The scaling command of group {} said: {}", name, tail);
            }
        }
    }
}
