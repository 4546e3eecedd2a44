package dev.leasehold.zookeeper;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.leasehold.core.model.Cause;
import dev.leasehold.core.model.Ending;
import dev.leasehold.core.model.GroupHeader;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.MemberState;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Pin;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.plan.Assignment;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.plan.Move;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.store.Key;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what {@link Encoder} wrote. */
final class Decoder {
    private static final Cause[] CAUSES = Cause.values();
    private static final GroupHeader.Stage[] STAGES = GroupHeader.Stage.values();
    private static final Ending[] ENDINGS = Ending.values();
    private static final Member.Presence[] PRESENCES = Member.Presence.values();

    private final ByteBuffer in;

    private Decoder(byte[] bytes) {
        in = ByteBuffer.wrap(bytes);
    }

    /** Reads the value of the key; the path is for the error, if the bytes are damaged or in a newer format. */
    static Object decode(Key<?> key, String path, byte[] bytes) {
        if (key instanceof Key.Tombstone
                || key instanceof Key.Bell
                || key instanceof Key.Clock
                || key instanceof Key.Folder) {
            return Key.Mark.MARK;
        }
        int format;
        try {
            Decoder decoder = new Decoder(bytes);
            format = decoder.integer();
            if (format == Encoder.FORMAT) {
                return decoder.value(key);
            }
            // Text written by hand starts with a printable byte, which no format number will reach.
            checkArgument(format > Encoder.FORMAT && format < ' ');
        } catch (RuntimeException e) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.UNREADABLE,
                    "ZooKeeper node " + path + " is damaged, or was not written by Leasehold",
                    e);
        }
        throw new LeaseholdException(
                LeaseholdException.Kind.UNREADABLE,
                "ZooKeeper node " + path + " is in stored format " + format
                        + ", and this version of Leasehold reads format " + Encoder.FORMAT + "; upgrade Leasehold");
    }

    private Object value(Key<?> key) {
        if (key instanceof Key.Partition) {
            return record();
        } else if (key instanceof Key.OfMember) {
            return new MemberState(profile(), text(), list(this::integer));
        } else if (key instanceof Key.CurrentPlan) {
            return plan();
        } else if (key instanceof Key.History) {
            return history();
        } else if (key instanceof Key.Scaling) {
            return text();
        }
        return new GroupHeader(STAGES[integer()], integer(), number(), settings());
    }

    private PartitionRecord record() {
        return new PartitionRecord(
                optionalText(),
                flag() ? new PartitionRecord.Owner(incarnation(), text()) : null,
                number(),
                optionalText(),
                CAUSES[integer()],
                optionalText(),
                ENDINGS[integer()],
                new WorkStatus(number() - 1, number() - 1, flag(), optionalText()),
                number());
    }

    private Plan plan() {
        long epoch = number();
        Settings settings = settings();
        List<Member> members = list(() -> new Member(incarnation(), profile(), PRESENCES[integer()]));
        boolean settling = flag();
        int runs = count();
        int[] ends = new int[runs];
        int[] seats = new int[runs];
        Cause[] causes = new Cause[runs];
        for (int run = 0, end = 0; run < runs; run++) {
            end += integer();
            ends[run] = end;
            seats[run] = Objects.checkIndex(integer(), members.size() + 1) - 1;
            causes[run] = CAUSES[integer()];
        }
        return new Plan(epoch, settings, members, settling, new Assignment(ends, seats, causes));
    }

    private HistoryEntry history() {
        long epoch = number();
        String reason = text();
        String actor = text();
        int moved = integer();
        PartitionSet partitions = partitions();
        List<String> agents = list(this::text);
        List<Move> moves = list(() -> {
            int first = integer();
            return new Move(first, first + integer() - 1, agent(agents), agent(agents), CAUSES[integer()]);
        });
        return new HistoryEntry(epoch, reason, actor, moved, moves, partitions, agents);
    }

    private @Nullable String agent(List<String> agents) {
        int place = integer();
        return place == 0 ? null : agents.get(place - 1);
    }

    private Settings settings() {
        return new Settings(
                flag(),
                integer(),
                partitions(),
                partitions(),
                map(this::integer, () -> new Pin(text(), flag())),
                Set.copyOf(list(this::text)),
                flag(),
                Duration.ofMillis(number()),
                Duration.ofMillis(number()),
                map(this::text, this::text));
    }

    private Profile profile() {
        return new Profile(text(), integer(), integer(), integer(), text(), flag());
    }

    private Incarnation incarnation() {
        return new Incarnation(integer(), integer(), number());
    }

    private PartitionSet partitions() {
        if (flag()) {
            return PartitionSet.first(Objects.checkIndex(integer(), Limits.PARTITIONS + 1));
        }
        int length = integer() - 1;
        return PartitionSet.copyOf(BitSet.valueOf(in.slice(skip(length), length)));
    }

    private <K, V> Map<K, V> map(Supplier<K> key, Supplier<V> value) {
        Map<K, V> map = new HashMap<>();
        for (int left = count(); left > 0; left--) {
            map.put(key.get(), value.get());
        }
        return map;
    }

    private <T> List<T> list(Supplier<T> item) {
        int count = count();
        List<T> list = new ArrayList<>(count);
        while (list.size() < count) {
            list.add(item.get());
        }
        return Collections.unmodifiableList(list);
    }

    private String text() {
        return requireNonNull(optionalText());
    }

    private @Nullable String optionalText() {
        int length = integer() - 1;
        return length < 0
                ? null
                : length == 0 ? "" : new String(in.array(), skip(length), length, StandardCharsets.UTF_8);
    }

    /** Returns where the skipped bytes start. */
    private int skip(int length) {
        int start = in.position();
        in.position(start + length);
        return start;
    }

    /** Checked, so that damaged data cannot ask for a huge array. */
    private int count() {
        return Objects.checkIndex(integer(), in.remaining() + 1);
    }

    private boolean flag() {
        return number() != 0;
    }

    private int integer() {
        return Math.toIntExact(number());
    }

    private long number() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }
}
