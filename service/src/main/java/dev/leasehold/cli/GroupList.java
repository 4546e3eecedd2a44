package dev.leasehold.cli;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupSummary;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "list", description = "List the groups.")
final class GroupList extends AdminCommand {
    @Override
    void run(Admin admin) {
        List<GroupSummary> groups = admin.groups();
        out.print(
                groups,
                () -> out.table(Table.of(groups)
                        .column("GROUP", GroupSummary::name)
                        .column("STATE", GroupSummary::state)
                        .column("AGENTS", GroupSummary::agents)
                        .column("PARTITIONS", GroupSummary::partitions)
                        .column("OWNED", GroupSummary::owned)));
    }
}
