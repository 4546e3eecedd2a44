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
            GroupHistory.class,
            GroupWait.class,
            GroupChanges.Resize.class,
            GroupChanges.Configure.class,
            GroupChanges.Freeze.class,
            GroupChanges.Unfreeze.class,
            GroupExportCommand.class,
            GroupImport.class,
            GroupDelete.class,
        })
final class GroupCommand {}
