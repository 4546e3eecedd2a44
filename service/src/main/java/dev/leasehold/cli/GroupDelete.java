package dev.leasehold.cli;

import dev.leasehold.admin.Admin;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "delete", description = "Delete a group that has no agents, with its checkpoints.")
final class GroupDelete extends AdminCommand {
    @Parameters(paramLabel = "GROUP", description = "The group's name.")
    String group;

    @Override
    void run(Admin admin) {
        admin.deleteGroup(group);
        out.print(Map.of("deleted", group), "Deleted group " + group + ".");
    }
}
