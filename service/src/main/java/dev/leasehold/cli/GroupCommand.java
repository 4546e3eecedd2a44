package dev.leasehold.cli;

import picocli.CommandLine.Command;

@Command(
        name = "group",
        description = "Look at groups, and change them.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            GroupList.class,
            GroupCreate.class,
            GroupDescribe.class,
            GroupWait.class,
            GroupDelete.class,
        })
final class GroupCommand {}
