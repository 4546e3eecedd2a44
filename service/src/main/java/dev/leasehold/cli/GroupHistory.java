package dev.leasehold.cli;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.HistoryItem;
import dev.leasehold.admin.HistoryQuery;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "history", description = "Show why the plan changed and what moved, newest first.")
final class GroupHistory extends AdminCommand {
    private static final int MOVES_SHOWN = 3;

    @Parameters(paramLabel = "GROUP", description = "The group's name.")
    String group;

    @Option(names = "--partition", paramLabel = "PARTITION", description = "Only what concerns this number or name.")
    @Nullable
    String partition;

    @Option(names = "--agent", paramLabel = "ID", description = "Only what concerns this agent.")
    @Nullable
    String agent;

    @Option(names = "--limit", paramLabel = "N", description = "How many entries. Default: 50; 1,000 are kept.")
    int limit = 50;

    @Override
    void run(Admin admin) {
        List<HistoryItem> items = admin.group(group)
                .history(HistoryQuery.latest(limit).ofPartition(partition).ofAgent(agent));
        out.print(
                items,
                () -> out.table(Table.of(items)
                        .column("EPOCH", HistoryItem::epoch)
                        .column(
                                "TIME",
                                item -> Instant.ofEpochMilli(item.atMillis()).truncatedTo(ChronoUnit.SECONDS))
                        .column("BY", HistoryItem::actor)
                        .column("MOVED", HistoryItem::moved)
                        .column("REASON", HistoryItem::reason)
                        .columnIfAny("MOVES", GroupHistory::moves)));
    }

    private static @Nullable String moves(HistoryItem item) {
        if (item.moves().isEmpty()) {
            return null;
        }
        return item.moves().stream()
                .limit(MOVES_SHOWN)
                .map(move -> Objects.toString(move.name(), String.valueOf(move.partition())) + ": "
                        + Objects.toString(move.from(), "nobody") + " -> " + Objects.toString(move.to(), "nobody"))
                .collect(Collectors.joining(", ", "", item.moves().size() > MOVES_SHOWN ? ", ..." : ""));
    }
}
