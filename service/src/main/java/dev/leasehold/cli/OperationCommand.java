package dev.leasehold.cli;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupAdmin;
import dev.leasehold.admin.Operation;
import dev.leasehold.admin.Outcome;
import dev.leasehold.admin.PartitionMove;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that previews or applies one {@link Operation}, and lists its moves. */
abstract class OperationCommand extends AdminCommand {
    @Parameters(index = "0", paramLabel = "GROUP", description = "The group's name.")
    String group;

    @Option(names = "--dry-run", description = "List the moves, and change nothing.")
    boolean dryRun;

    @Option(names = "--wait", description = "Return only when the agents have made the moves.")
    boolean await;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            defaultValue = "60s",
            description = "For --wait. Default: 60s.")
    Duration timeout;

    @Mixin
    ActorOption actor;

    abstract Operation operation();

    @Override
    final void run(Admin admin) throws InterruptedException, TimeoutException {
        GroupAdmin handle = admin.group(group);
        Outcome outcome = dryRun ? handle.preview(operation()) : handle.apply(operation(), actor.name);
        int remaining = await && !dryRun ? handle.awaitHandoffs(timeout) : 0;
        out.print(outcome, () -> print(outcome));
        if (remaining > 0) {
            throw new TimeoutException("the change stands, but after " + Durations.exact(timeout) + " "
                    + count(remaining, "partition has", "partitions have") + " yet to follow; see `group describe "
                    + group + "`");
        }
    }

    private void print(Outcome outcome) {
        String verdict = !outcome.changed() ? "Nothing to change" : outcome.dryRun() ? "Dry run" : "Applied";
        out.line(verdict + ": " + outcome.operation() + " ("
                + count(outcome.moves().size(), "move", "moves") + ")");
        if (!outcome.moves().isEmpty()) {
            out.table(Table.of(outcome.moves())
                    .column("PARTITION", PartitionMove::partition)
                    .columnIfAny("NAME", PartitionMove::name)
                    .column("FROM", PartitionMove::from)
                    .column("TO", PartitionMove::to)
                    .column("BECAUSE", PartitionMove::reason));
        }
        if (outcome.warning() != null) {
            out.line("Note: " + outcome.warning());
        }
    }

    static String count(int count, String one, String several) {
        return count + " " + (count == 1 ? one : several);
    }
}
