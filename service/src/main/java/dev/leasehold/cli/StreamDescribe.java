package dev.leasehold.cli;

import dev.leasehold.source.Generation;
import dev.leasehold.source.GroupLag;
import dev.leasehold.source.Layout;
import dev.leasehold.source.Retention;
import dev.leasehold.source.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(name = "describe", description = "Show a stream's partitions, and the groups that it keeps events for.")
final class StreamDescribe extends SourceCommand {
    private record Partition(int partition, boolean sealed, String start, String end, long events) {}

    private record Description(
            String stream,
            String kind,
            @Nullable Long retentionSeconds,
            List<Generation> generations,
            List<Partition> partitions,
            List<GroupLag> groups) {}

    @Override
    void run(Source source) {
        Layout layout = source.layout();
        List<Partition> partitions = new ArrayList<>();
        new TreeMap<>(source.bounds(layout.partitions()))
                .forEach((number, its) -> partitions.add(new Partition(
                        number,
                        layout.isSealed(number),
                        its.start().toString(),
                        its.end().toString(),
                        its.end().offset() - its.start().offset())));
        List<GroupLag> groups = GroupLag.of(source, layout);
        Optional<Duration> period = source.retention().map(Retention::period);
        Description description = new Description(
                source.stream(),
                source.kind(),
                period.map(Duration::toSeconds).orElse(null),
                layout.generations(),
                partitions,
                groups);
        out.print(description, () -> {
            int old = partitions.size() - layout.current().size();
            out.line(source.stream() + " has " + layout.current().size() + " partitions"
                    + (old == 0 ? "" : " and " + old + " sealed ones")
                    + period.map(keep -> ", and keeps passed events for " + Durations.exact(keep))
                            .orElse(""));
            Table<GroupLag> lags =
                    Table.of(groups).column("GROUP", GroupLag::name).column("LAG", GroupLag::lagEvents);
            Table<Partition> bounds = Table.of(partitions)
                    .column("PARTITION", Partition::partition)
                    .column("EVENTS", Partition::events)
                    .column("START", Partition::start)
                    .column("END", Partition::end);
            if (old > 0) {
                lags = lags.column("IN SEALED", GroupLag::sealedEvents);
                bounds = bounds.column("STATE", partition -> partition.sealed() ? "sealed" : "open");
            }
            if (!groups.isEmpty()) {
                out.line("");
                out.table(lags);
            }
            out.line("");
            out.table(bounds);
        });
    }
}
