package dev.leasehold.cli;

import picocli.CommandLine.Command;

@Command(
        name = "checkpoint",
        description = "Change where a group goes on from.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = CheckpointSet.class)
final class CheckpointCommand {}
