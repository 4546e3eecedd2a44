package dev.leasehold.cli;

import dev.leasehold.source.Retention;
import dev.leasehold.source.Source;
import picocli.CommandLine.Command;

@Command(
        name = "trim",
        description = "Delete the events that every group has passed and that have outlived the retention period.")
final class StreamTrim extends SourceCommand {
    private record Trimmed(String stream, long deleted) {}

    @Override
    void run(Source source) {
        Retention retention = retentionOf(source);
        long deleted = retention.trim(source.layout().partitions());
        out.print(
                new Trimmed(source.stream(), deleted),
                "Deleted " + deleted + " events"
                        + (retention.groups().isEmpty() ? ": no group has read this stream." : "."));
    }
}
