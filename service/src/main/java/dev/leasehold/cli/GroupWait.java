package dev.leasehold.cli;

import static com.google.common.base.Preconditions.checkArgument;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupSummary;
import dev.leasehold.core.model.Limits;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "wait", description = "Wait until a group is STABLE. Fails if the time runs out.")
final class GroupWait extends AdminCommand {
    @Parameters(paramLabel = "GROUP", description = "The group's name.")
    String group;

    @Option(
            names = "--agents",
            paramLabel = "N",
            description = "Also wait until it has exactly N agents; 0 waits for EMPTY.")
    @Nullable
    Integer agents;

    @Option(names = "--timeout", paramLabel = "DURATION", defaultValue = "60s", description = "Default: 60s.")
    Duration timeout;

    @Override
    void run(Admin admin) throws InterruptedException, TimeoutException {
        checkArgument(
                agents == null || (agents >= 0 && agents <= Limits.AGENTS),
                "a group has 0 to 1,000 agents, not %s",
                agents);
        GroupSummary last = admin.waitUntil(group, now -> now.summarize().isSettledWith(agents), timeout)
                .summarize();
        if (!last.isSettledWith(agents)) {
            throw new TimeoutException(
                    "gave up after " + Durations.exact(timeout) + ": " + GroupDescribe.headline(last));
        }
        out.print(last, GroupDescribe.headline(last));
    }
}
