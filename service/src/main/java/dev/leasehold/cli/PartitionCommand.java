package dev.leasehold.cli;

import static com.google.common.base.Preconditions.checkArgument;

import dev.leasehold.admin.Operation;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "partition",
        description = "Pin, pause and release partitions, and add or remove named ones.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            PartitionCommand.PinTo.class,
            PartitionCommand.Unpin.class,
            PartitionCommand.Pause.class,
            PartitionCommand.Resume.class,
            PartitionCommand.Release.class,
            PartitionCommand.Add.class,
            PartitionCommand.Remove.class,
        })
final class PartitionCommand {
    abstract static class OnPartition extends OperationCommand {
        @Parameters(index = "1", paramLabel = "PARTITION", description = "Its number, or in a named group its name.")
        String partition;
    }

    @Command(name = "pin", description = "Keep a partition on one agent.")
    static final class PinTo extends OnPartition {
        @Parameters(index = "2", paramLabel = "ID", description = "The agent's id.")
        String agent;

        @Option(
                names = "--strict",
                description = "Leave it unowned while that agent is away. By default another works it.")
        boolean strict;

        @Override
        Operation operation() {
            return Operation.pin(partition, agent, strict);
        }
    }

    @Command(name = "unpin", description = "Let a pinned partition move again.")
    static final class Unpin extends OnPartition {
        @Override
        Operation operation() {
            return Operation.unpin(partition);
        }
    }

    @Command(name = "pause", description = "Stop a partition's work, and keep it unowned.")
    static final class Pause extends OnPartition {
        @Override
        Operation operation() {
            return Operation.pause(partition);
        }
    }

    @Command(name = "resume", description = "Have a paused partition worked again.")
    static final class Resume extends OnPartition {
        @Override
        Operation operation() {
            return Operation.resume(partition);
        }
    }

    @Command(name = "release", description = "Hand a partition to another agent.")
    static final class Release extends OnPartition {
        @Override
        Operation operation() {
            return Operation.release(partition);
        }
    }

    abstract static class OnNames extends OperationCommand {
        @Parameters(
                index = "1..*",
                arity = "1..*",
                paramLabel = "NAME",
                description = "Any text of up to 128 characters. Put -- before one that starts with a dash.")
        List<String> names;
    }

    @Command(name = "add", description = "Add named partitions, all or none.")
    static final class Add extends OnNames {
        @Override
        Operation operation() {
            // What the JVM makes of bytes that it cannot decode; two such names could become one.
            checkArgument(
                    names.stream().noneMatch(name -> name.contains("\ufffd")),
                    "a name is not text in this locale's encoding; pass it in UTF-8, with LC_ALL=C.UTF-8");
            return Operation.add(names);
        }
    }

    @Command(name = "remove", description = "Remove named partitions. Their checkpoints are kept.")
    static final class Remove extends OnNames {
        @Override
        Operation operation() {
            return Operation.remove(names);
        }
    }
}
