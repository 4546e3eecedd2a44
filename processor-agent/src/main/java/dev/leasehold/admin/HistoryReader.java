package dev.leasehold.admin;

import com.google.common.collect.Lists;
import dev.leasehold.admin.internal.Names;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.plan.Move;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Stored;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers a {@link HistoryQuery}, reading no further back than it has to. */
final class HistoryReader {
    private static final int ENTRIES_AT_ONCE = 32;
    private static final int MOST_MOVES = 100;

    private final HistoryQuery query;
    private final Names names;
    private final OptionalInt partition;
    private final List<HistoryItem> items = new ArrayList<>();

    HistoryReader(HistoryQuery query, Names names) {
        this.query = query;
        this.names = names;
        partition =
                query.partition() == null ? OptionalInt.empty() : OptionalInt.of(names.knownNumber(query.partition()));
    }

    List<HistoryItem> read(OpenGroup group, long latestEpoch) {
        long oldest = Math.max(1, latestEpoch - Limits.HISTORY_ENTRIES + 1);
        long newest = Math.min(latestEpoch, Math.max(0, query.beforeEpoch()) - 1);
        List<Key.History> keys = LongStream.iterate(newest, epoch -> epoch >= oldest, epoch -> epoch - 1)
                .mapToObj(Key.History::new)
                .toList();
        for (List<Key.History> some : Lists.partition(keys, Math.min(ENTRIES_AT_ONCE, Math.max(8, query.limit())))) {
            if (items.size() == query.limit()) {
                break;
            }
            // One entry a request, since each may be large.
            Iterator<Key.History> asked = some.iterator();
            group.calls()
                    .callAll(
                            group.ref(),
                            Lists.transform(some, key -> new Request.Read(List.of(key))),
                            reply -> consider(((Reply.Values) reply).get(asked.next())));
        }
        return List.copyOf(items);
    }

    private void consider(@Nullable Stored<HistoryEntry> stored) {
        if (stored == null || items.size() == query.limit()) {
            return;
        }
        HistoryEntry entry = stored.value();
        String agent = query.agent();
        if ((agent != null && !entry.agents().contains(agent))
                || (partition.isPresent() && !entry.partitions().contains(partition.getAsInt()))) {
            return;
        }
        List<PartitionMove> moves = entry.moves().stream()
                .filter(move -> agent == null || agent.equals(move.from()) || agent.equals(move.to()))
                .flatMap(this::asked)
                .limit(MOST_MOVES)
                .toList();
        items.add(new HistoryItem(
                entry.epoch(), stored.modifiedMillis(), entry.actor(), entry.reason(), entry.moved(), moves));
    }

    private Stream<PartitionMove> asked(Move move) {
        return partition.isEmpty()
                ? PartitionMove.each(move, names::nameOf)
                : partition.stream()
                        .filter(number -> move.first() <= number && number <= move.last())
                        .mapToObj(number -> PartitionMove.of(move, number, names.nameOf(number)));
    }
}
