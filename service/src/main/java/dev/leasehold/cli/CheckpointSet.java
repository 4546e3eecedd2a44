package dev.leasehold.cli;

import dev.leasehold.events.CheckpointReset;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "set",
        description = "Set checkpoints, also in a running group. If it is cut short, run it again: the partitions stay"
                + " paused until then.")
final class CheckpointSet implements Callable<Integer> {
    @Mixin
    Connection connection;

    @Mixin
    Output out;

    @Mixin
    ActorOption actor;

    @Parameters(index = "0", paramLabel = "GROUP", description = "The group's name.")
    String group;

    @Parameters(index = "1", arity = "0..1", paramLabel = "PARTITION", description = "Default: all of them.")
    @Nullable
    String partition;

    @Option(
            names = "--to",
            paramLabel = "earliest|latest|TIME|POSITION",
            required = true,
            description = "Work goes on with the first event after this. A time looks like 2027-01-02T10:00:00Z.")
    String to;

    @Option(
            names = "--source",
            paramLabel = "URI",
            description = "The group's source, to check and resolve the target now; without it the next owner does."
                    + " Default: LEASEHOLD_SOURCE.")
    @Nullable
    String uri;

    @Option(names = "--stream", paramLabel = "STREAM", description = "Default: the one that the group reads.")
    @Nullable
    String stream;

    @Option(names = "--dry-run", description = "Show the changes, and make none.")
    boolean dryRun;

    private record Result(String group, boolean dryRun, List<CheckpointReset.Change> partitions) {}

    @Override
    public Integer call() throws InterruptedException {
        try (CheckpointReset reset = new CheckpointReset(connection.options(), group);
                Source source = Optional.ofNullable(stream)
                        .or(reset::stream)
                        .flatMap(name -> StreamOptions.uriOrEnvironment(uri).map(at -> Sources.open(at, name)))
                        .orElse(null)) {
            List<CheckpointReset.Change> changes = reset.plan(partition, to, source);
            if (!dryRun) {
                reset.apply(changes, source, actor.name);
            }
            out.print(new Result(group, dryRun, changes), () -> {
                out.table(Table.of(changes)
                        .column("PARTITION", CheckpointReset.Change::partition)
                        .column("FROM", CheckpointReset.Change::from)
                        .column("TO", CheckpointReset.Change::to));
                out.line(dryRun ? "Dry run: nothing was changed." : "Set the checkpoints of " + group + ".");
            });
        }
        return 0;
    }
}
