package dev.leasehold.cli;

import picocli.CommandLine.Command;

@Command(
        name = "stream",
        description = "Create streams of events, and look after them.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            StreamCreate.class,
            StreamResize.class,
            StreamDescribe.class,
            StreamTrim.class,
            StreamForget.class,
            StreamDdl.class,
        })
final class StreamCommand {}
