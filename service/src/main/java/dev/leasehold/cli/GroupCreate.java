package dev.leasehold.cli;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupSpec;
import dev.leasehold.admin.GroupState;
import dev.leasehold.admin.GroupSummary;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "create", description = "Create a group.")
final class GroupCreate extends AdminCommand {
    @Parameters(paramLabel = "GROUP", description = "The group's name.")
    String group;

    @Spec
    CommandSpec command;

    @Option(names = "--partitions", paramLabel = "N", description = "How many, from 1 to 100,000.")
    @Nullable
    Integer partitions;

    @Option(names = "--named", description = "Named partitions instead, which `partition add` adds.")
    boolean named;

    @Mixin
    DelayOptions delays;

    @Override
    void run(Admin admin) {
        if (named == (partitions != null)) {
            throw new ParameterException(command.commandLine(), "Give either --partitions N or --named");
        }
        admin.createGroup(
                group, delays.applyTo(partitions == null ? GroupSpec.named() : GroupSpec.numbered(partitions)));
        out.print(
                new GroupSummary(group, GroupState.EMPTY, 0, partitions == null ? 0 : partitions, 0),
                "Created group " + group + " with "
                        + (partitions == null
                                ? "named partitions"
                                : OperationCommand.count(partitions, "partition", "partitions"))
                        + ".");
    }
}
