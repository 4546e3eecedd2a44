package dev.leasehold.cli;

import picocli.CommandLine.Option;

/** Who the history says made a change. */
final class ActorOption {
    @Option(
            names = "--actor",
            paramLabel = "NAME",
            defaultValue = "${sys:user.name}",
            description = "Who the history says did it. Default: your user name.")
    String name;
}
