package dev.leasehold.cli;

import dev.leasehold.source.Generation;
import dev.leasehold.source.Retention;
import dev.leasehold.source.Source;
import picocli.CommandLine.Command;

@Command(
        name = "trim",
        description = "Delete the events that every group has passed and that have outlived the retention period.")
final class StreamTrim extends SourceCommand {
    private record Trimmed(String stream, long deleted, int removedPartitions) {}

    @Override
    void run(Source source) {
        Retention retention = retentionOf(source);
        long deleted = retention.trim(source.layout().partitions());
        int removed = retention.cleanUp().stream().mapToInt(Generation::size).sum();
        out.print(
                new Trimmed(source.stream(), deleted, removed),
                "Deleted " + deleted + " events" + (removed == 0 ? "" : " and " + removed + " sealed partitions")
                        + (retention.groups().isEmpty() ? ": no group has read this stream." : "."));
    }
}
