package dev.leasehold.cli;

import dev.leasehold.source.Retention;
import dev.leasehold.source.Source;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "create", description = "Create a stream, unless it exists with this many partitions or was resized.")
final class StreamCreate extends SourceCommand {
    @Option(names = "--partitions", paramLabel = "N", required = true, description = "How many, from 1 to 100,000.")
    int partitions;

    @Option(
            names = "--retention",
            paramLabel = "DURATION",
            description =
                    "How long to keep events that every group has passed. Default: 7d. Also changes an existing stream.")
    @Nullable
    Duration period;

    private record Created(String stream, int partitions) {}

    @Override
    void run(Source source) {
        Retention retention = period == null ? null : retentionOf(source);
        source.create(partitions);
        if (retention != null && period != null) {
            retention.setPeriod(period);
        }
        int actual = source.layout().current().size();
        out.print(
                new Created(source.stream(), actual),
                "Stream " + source.stream() + " has " + OperationCommand.count(actual, "partition", "partitions")
                        + ".");
    }
}
