package dev.leasehold.cli;

import dev.leasehold.source.Retention;
import dev.leasehold.source.Source;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "forget", description = "Stop keeping events for a group that is gone for good.")
final class StreamForget extends SourceCommand {
    @Option(names = "--group", paramLabel = "GROUP", required = true, description = "The group's name.")
    String group;

    private record Forgotten(String stream, String group) {}

    @Override
    void run(Source source) {
        Retention retention = retentionOf(source);
        if (!retention.forget(group)) {
            throw new IllegalArgumentException("stream " + source.stream() + " knows no group \"" + group
                    + "\"; its groups: " + retention.groups().keySet());
        }
        out.print(
                new Forgotten(source.stream(), group),
                "Stream " + source.stream() + " no longer keeps events for " + group + ".");
    }
}
