package dev.leasehold.cli;

import dev.leasehold.source.Bounds;
import dev.leasehold.source.Retention;
import dev.leasehold.source.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(name = "describe", description = "Show a stream's partitions, and the groups that it keeps events for.")
final class StreamDescribe extends SourceCommand {
    private record Partition(int partition, String start, String end, long events) {}

    private record Group(String name, long lagEvents) {}

    private record Description(
            String stream,
            String kind,
            @Nullable Long retentionSeconds,
            List<Partition> partitions,
            List<Group> groups) {}

    @Override
    void run(Source source) {
        SortedMap<Integer, Bounds> bounds =
                new TreeMap<>(source.bounds(source.layout().partitions()));
        List<Partition> partitions = new ArrayList<>();
        bounds.forEach((number, its) -> partitions.add(new Partition(
                number,
                its.start().toString(),
                its.end().toString(),
                its.end().offset() - its.start().offset())));
        List<Group> groups = new ArrayList<>();
        source.retention()
                .ifPresent(retention ->
                        retention.groups().forEach((name, passed) -> groups.add(new Group(name, lag(bounds, passed)))));
        Optional<Duration> period = source.retention().map(Retention::period);

        out.print(
                new Description(
                        source.stream(),
                        source.kind(),
                        period.map(Duration::toSeconds).orElse(null),
                        partitions,
                        groups),
                () -> {
                    out.line(source.stream() + " has " + partitions.size() + " partitions"
                            + period.map(keep -> ", and keeps passed events for " + Durations.format(keep))
                                    .orElse(""));
                    if (!groups.isEmpty()) {
                        out.line("");
                        out.table(Table.of(groups).column("GROUP", Group::name).column("LAG", Group::lagEvents));
                    }
                    out.line("");
                    out.table(Table.of(partitions)
                            .column("PARTITION", Partition::partition)
                            .column("EVENTS", Partition::events)
                            .column("START", Partition::start)
                            .column("END", Partition::end));
                });
    }

    private static long lag(Map<Integer, Bounds> bounds, Map<Integer, Long> passed) {
        return bounds.entrySet().stream()
                .mapToLong(entry -> entry.getValue().end().offset()
                        - passed.getOrDefault(
                                entry.getKey(), entry.getValue().start().offset()))
                .map(events -> Math.max(0, events))
                .sum();
    }
}
