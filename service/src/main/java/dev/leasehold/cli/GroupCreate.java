package dev.leasehold.cli;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupState;
import dev.leasehold.admin.GroupSummary;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "create", description = "Create a group.")
final class GroupCreate extends AdminCommand {
    @Parameters(paramLabel = "GROUP", description = "The group's name.")
    String group;

    @Option(names = "--partitions", paramLabel = "N", required = true, description = "How many, from 1 to 100,000.")
    int partitions;

    @Override
    void run(Admin admin) {
        admin.createGroup(group, partitions);
        out.print(
                new GroupSummary(group, GroupState.EMPTY, 0, partitions, 0),
                "Created group " + group + " with " + partitions + " partitions.");
    }
}
