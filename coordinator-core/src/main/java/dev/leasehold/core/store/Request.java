package dev.leasehold.core.store;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.MemberState;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/** A question or an order to the store. Each can also be answered by {@link Reply.Lost} or {@link Reply.Failed}. */
public sealed interface Request {

    /** Reads the keys in order, in one session. Answered by {@link Reply.Values}. */
    record Read(List<? extends Key<?>> keys) implements Request {
        /** So many of the largest records or members fit in one reply. Read plans and history one at a time. */
        public static final int MOST_KEYS = 160;
    }

    /** Reads the key and, if it exists, reports its next change. Answered by {@link Reply.Values}. */
    record Watch(Key<?> key) implements Request {}

    /**
     * Reports every later change of any key in any group, until the connection is lost. Changes made before it is
     * answered are reported first. Answered by {@link Reply.Written}.
     */
    record WatchAll() implements Request {}

    /** Reads only the version. Answered by {@link Reply.Version}, or rejected if the key is missing. */
    record Peek(Key<?> key) implements Request {}

    /** Lists a folder, and on request reports its next change. Answered by {@link Reply.Listing}, or rejected. */
    record ListFolder(Key.Folder folder, boolean watch) implements Request {}

    /**
     * Creates a member with the next sequence number, if the header still has the given version. It touches
     * {@link Key.Folder#MEMBERS}, whose version is therefore always the next sequence number. Answered by {@link
     * Reply.Joined}, or rejected.
     */
    record Join(int headerVersion, int leaseMillis, long nonce, MemberState state) implements Request {}

    /** Applies all the steps or none. Answered by {@link Reply.Written}, or rejected. */
    record Write(List<Op> ops) implements Request {
        public static Write of(Op... ops) {
            return new Write(List.of(ops));
        }

        /** Ends a membership and proves it, in one step. */
        public static Write bury(Incarnation member, int version) {
            return of(
                    new Op.Delete(new Key.OfMember(member), version),
                    new Op.Create<>(new Key.Tombstone(member), Key.Mark.MARK));
        }

        /**
         * Replaces the plan and records why. The last step drops the oldest entry of a full history; if it is the one
         * that is {@linkplain #lacksOldestEntry rejected}, write again without {@code trim}.
         */
        public static Write replan(Stored<Plan> previous, Plan next, HistoryEntry entry, boolean trim) {
            List<Op> ops = new ArrayList<>();
            ops.add(new Op.Update<>(Key.PLAN, next, previous.version()));
            ops.add(new Op.Create<>(new Key.History(next.epoch()), entry));
            if (trim && next.epoch() > Limits.HISTORY_ENTRIES) {
                ops.add(new Op.Delete(new Key.History(next.epoch() - Limits.HISTORY_ENTRIES), Op.ANY_VERSION));
            }
            return new Write(ops);
        }

        public static boolean lacksOldestEntry(Reply replyToReplan) {
            return replyToReplan instanceof Reply.Rejected rejected && rejected.index() == 2;
        }
    }

    /** Names every group that has a header. Answered by {@link Reply.Names}. */
    record ListGroups() implements Request {}

    /**
     * Makes whatever is missing of the places where keys go: for generation 0 that of headers, otherwise the folders,
     * bells and clock, and room for so many records. Answered by {@link Reply.Written}.
     */
    record Prepare(int records) implements Request {}

    /** Removes this generation and all earlier ones, and keeps the header. Answered by {@link Reply.Written}. */
    record Purge() implements Request {}
}
