package dev.leasehold.cli;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.AgentDescription;
import dev.leasehold.admin.Operation;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "agent",
        description = "Look at a group's agents, and drain them.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {AgentCommand.ListAgents.class, AgentCommand.Drain.class, AgentCommand.Undrain.class})
final class AgentCommand {
    @Command(name = "list", description = "List a group's agents, and say why any is idle.")
    static final class ListAgents extends AdminCommand {
        @Parameters(paramLabel = "GROUP", description = "The group's name.")
        String group;

        @Override
        void run(Admin admin) {
            List<AgentDescription> agents = admin.describe(group).agents();
            out.print(agents, () -> out.table(GroupDescribe.agents(agents)));
        }
    }

    abstract static class OnAgent extends OperationCommand {
        @Parameters(index = "1", paramLabel = "ID", description = "The agent's id.")
        String agent;
    }

    @Command(name = "drain", description = "Move everything off an agent, and give its id nothing more.")
    static final class Drain extends OnAgent {
        @Override
        Operation operation() {
            return Operation.drain(agent);
        }
    }

    @Command(name = "undrain", description = "Let a drained id have its share again.")
    static final class Undrain extends OnAgent {
        @Override
        Operation operation() {
            return Operation.undrain(agent);
        }
    }
}
