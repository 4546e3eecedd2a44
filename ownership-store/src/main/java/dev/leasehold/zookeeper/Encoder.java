package dev.leasehold.zookeeper;

import dev.leasehold.core.model.GroupHeader;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.MemberState;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.plan.Assignment;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.store.Key;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes Leasehold's values in the stored format. {@link Decoder} mirrors it field for field. */
final class Encoder {
    /** The first byte of every value. */
    static final int FORMAT = 1;

    private byte[] bytes = new byte[64];
    private int size;

    private Encoder() {}

    static byte[] encode(Object value) {
        if (value instanceof Key.Mark) {
            return new byte[0];
        }
        Encoder out = new Encoder().number(FORMAT);
        if (value instanceof PartitionRecord record) {
            out.record(record);
        } else if (value instanceof MemberState state) {
            out.profile(state.profile()).text(state.address()).each(state.asks(), ask -> out.number(ask));
        } else if (value instanceof String text) {
            out.text(text);
        } else if (value instanceof Plan plan) {
            out.plan(plan);
        } else if (value instanceof HistoryEntry entry) {
            out.history(entry);
        } else {
            GroupHeader header = (GroupHeader) value;
            out.choice(header.stage())
                    .number(header.generation())
                    .number(header.tokenFloor())
                    .settings(header.initial());
        }
        return Arrays.copyOf(out.bytes, out.size);
    }

    private void record(PartitionRecord record) {
        text(record.name()).flag(record.owner() != null);
        if (record.owner() != null) {
            incarnation(record.owner().incarnation()).text(record.owner().id());
        }
        number(record.token())
                .text(record.checkpoint())
                .choice(record.cause())
                .text(record.previous())
                .choice(record.ending());
        WorkStatus status = record.status();
        number(status.lagEvents() + 1)
                .number(status.lagMillis() + 1)
                .flag(status.stalled())
                .text(status.error())
                .number(record.checkpointMillis());
    }

    private void plan(Plan plan) {
        number(plan.epoch()).settings(plan.settings());
        each(
                plan.members(),
                member -> incarnation(member.incarnation())
                        .profile(member.profile())
                        .choice(member.presence()));
        Assignment assignment = plan.assignment();
        flag(plan.settling()).number(assignment.runs());
        for (int run = 0; run < assignment.runs(); run++) {
            number(assignment.end(run) - assignment.start(run))
                    .number(assignment.seat(run) + 1)
                    .choice(assignment.cause(run));
        }
    }

    private void history(HistoryEntry entry) {
        number(entry.epoch()).text(entry.reason()).text(entry.actor()).number(entry.moved());
        partitions(entry.partitions()).each(entry.agents(), this::text);
        Map<String, Integer> places = new HashMap<>();
        entry.agents().forEach(agent -> places.put(agent, places.size() + 1));
        each(
                entry.moves(),
                move -> number(move.first())
                        .number(move.count())
                        .number(places.getOrDefault(move.from(), 0))
                        .number(places.getOrDefault(move.to(), 0))
                        .choice(move.cause()));
    }

    private void settings(Settings settings) {
        flag(settings.named())
                .number(settings.records())
                .partitions(settings.active())
                .partitions(settings.paused());
        each(
                settings.pins().entrySet(),
                pin -> number(pin.getKey())
                        .text(pin.getValue().agent())
                        .flag(pin.getValue().strict()));
        each(settings.drained(), this::text);
        flag(settings.frozen())
                .number(settings.restartGrace().toMillis())
                .number(settings.settleDelay().toMillis());
        each(
                settings.attributes().entrySet(),
                attribute -> text(attribute.getKey()).text(attribute.getValue()));
    }

    private Encoder profile(Profile profile) {
        text(profile.id())
                .number(profile.weight())
                .number(profile.maxPartitions())
                .number(profile.tier());
        return text(profile.revision()).flag(profile.paced());
    }

    private Encoder incarnation(Incarnation incarnation) {
        return number(incarnation.sequence()).number(incarnation.leaseMillis()).number(incarnation.nonce());
    }

    /** A count if the set is all the partitions from 0, which it usually is; otherwise a bit for each. */
    private Encoder partitions(PartitionSet set) {
        boolean dense = set.size() == set.end();
        return dense
                ? flag(true).number(set.end())
                : flag(false).block(set.toBitSet().toByteArray());
    }

    private <T> void each(Collection<T> items, Consumer<T> writer) {
        number(items.size());
        items.forEach(writer);
    }

    private Encoder text(@Nullable String text) {
        return text == null ? number(0) : block(text.getBytes(StandardCharsets.UTF_8));
    }

    /** The length plus one, which leaves 0 for null, then the bytes. */
    private Encoder block(byte[] block) {
        number(block.length + 1L);
        reserve(block.length);
        System.arraycopy(block, 0, bytes, size, block.length);
        size += block.length;
        return this;
    }

    @SuppressWarnings("EnumOrdinal") // The stored enums say that their order is fixed.
    private Encoder choice(Enum<?> value) {
        return number(value.ordinal());
    }

    private Encoder flag(boolean value) {
        return number(value ? 1 : 0);
    }

    /** Seven bits a byte, lowest first. */
    private Encoder number(long value) {
        reserve(10);
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
        return this;
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * (size + more));
        }
    }
}
