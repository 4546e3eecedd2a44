package dev.leasehold.cli;

import com.google.common.base.Stopwatch;
import dev.leasehold.source.Generation;
import dev.leasehold.source.GroupLag;
import dev.leasehold.source.Layout;
import dev.leasehold.source.Source;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "resize",
        description = "Change a Redis or PostgreSQL stream's partition count while it is in use, keeping each key's"
                + " order. If it is cut short, run it again.")
final class StreamResize extends SourceCommand {
    private static final Duration POLL = Duration.ofMillis(250);
    private static final Duration PROGRESS_EVERY = Duration.ofSeconds(2);

    @Option(names = "--partitions", paramLabel = "N", required = true, description = "The new count.")
    int partitions;

    @Option(names = "--dry-run", description = "Show what would happen, and change nothing.")
    boolean dryRun;

    @Option(names = "--wait", description = "Return only when every group has read the old partitions to their end.")
    boolean await;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            defaultValue = "60s",
            description = "For --wait. Default: 60s.")
    Duration timeout;

    private record Resized(
            String stream, boolean dryRun, int from, int partitions, int firstPartition, List<GroupLag> groups) {}

    @Override
    void run(Source source) throws InterruptedException, TimeoutException {
        Layout planned = source.planResize(partitions);
        int from = source.layout().current().size();
        Layout after = dryRun ? planned : source.resize(partitions);
        Generation current = after.current();
        if (!out.json) {
            String numbers = ", numbered " + current.firstPartition() + " to " + (current.end() - 1) + ".";
            out.line(
                    from == partitions
                            ? "Stream " + source.stream() + " already has " + partitions + " partitions" + numbers
                            : (dryRun ? "Dry run: would resize " : "Resized ") + source.stream() + " from " + from
                                    + " to " + partitions + " partitions" + numbers);
            out.command.commandLine().getOut().flush();
        }
        List<GroupLag> groups = await && !dryRun ? awaitGroups(source) : GroupLag.of(source, after);
        out.print(new Resized(source.stream(), dryRun, from, partitions, current.firstPartition(), groups), () -> {
            if (!groups.isEmpty()) {
                out.table(Table.of(groups)
                        .column("GROUP", GroupLag::name)
                        .column("LEFT IN OLD PARTITIONS", GroupLag::sealedEvents));
            }
        });
    }

    private List<GroupLag> awaitGroups(Source source) throws InterruptedException, TimeoutException {
        Stopwatch waited = Stopwatch.createStarted();
        for (Duration nextReport = Duration.ZERO; ; Thread.sleep(POLL.toMillis())) {
            List<GroupLag> groups = GroupLag.of(source);
            String behind = groups.stream()
                    .filter(group -> group.sealedEvents() > 0)
                    .map(group -> group.name() + " " + group.sealedEvents())
                    .collect(Collectors.joining(", "));
            if (behind.isEmpty()) {
                return groups;
            }
            if (waited.elapsed().compareTo(timeout) >= 0) {
                throw new TimeoutException(
                        "the stream is resized, but after " + Durations.exact(timeout)
                                + " groups have events left in the old partitions: " + behind
                                + ". They go on by themselves while they run; `leasehold stream forget` drops one that is gone");
            }
            if (waited.elapsed().compareTo(nextReport) >= 0) {
                nextReport = waited.elapsed().plus(PROGRESS_EVERY);
                out.command.commandLine().getErr().println("Left in the old partitions: " + Output.harmless(behind));
            }
        }
    }
}
