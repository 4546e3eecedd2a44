package dev.leasehold.cli;

import dev.leasehold.admin.Operation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The operations on a group as a whole. */
final class GroupChanges {
    private GroupChanges() {}

    @Command(name = "resize", description = "Grow or shrink a group that has no stream.")
    static final class Resize extends OperationCommand {
        @Option(names = "--partitions", paramLabel = "N", required = true, description = "From 1 to 100,000.")
        int partitions;

        @Override
        Operation operation() {
            return Operation.resize(partitions);
        }
    }

    @Command(name = "set", description = "Set a group's restart grace or settle delay.")
    static final class Configure extends OperationCommand {
        @Spec
        CommandSpec command;

        @Mixin
        DelayOptions delays;

        @Override
        Operation operation() {
            if (delays.restartGrace == null && delays.settleDelay == null) {
                throw new ParameterException(command.commandLine(), "Give --restart-grace, --settle-delay or both");
            }
            return Operation.setDelays(delays.restartGrace, delays.settleDelay);
        }
    }

    @Command(name = "freeze", description = "Hold back moves that only improve fairness. Failover goes on.")
    static final class Freeze extends OperationCommand {
        @Override
        Operation operation() {
            return Operation.freeze();
        }
    }

    @Command(name = "unfreeze", description = "Let partitions move for fairness again.")
    static final class Unfreeze extends OperationCommand {
        @Override
        Operation operation() {
            return Operation.unfreeze();
        }
    }
}
