package dev.leasehold.admin.internal;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.leasehold.core.model.GroupHeader;
import dev.leasehold.core.model.GroupHeader.Stage;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Stored;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.LongAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * Finds, creates and deletes groups. Creating and deleting span transactions, so the header records how far they have
 * come, and whoever meets a half-done one finishes it.
 */
public final class Catalog {

    private final StoreCalls calls;

    public Catalog(StoreCalls calls) {
        this.calls = calls;
    }

    StoreCalls calls() {
        return calls;
    }

    public List<String> names() {
        List<String> names = ((Reply.Names) calls.call(GroupRef.NONE, new Request.ListGroups())).names();
        return names.stream().filter(this::exists).toList();
    }

    /** The group, which must exist. */
    public OpenGroup open(String name) {
        OpenGroup group = find(name);
        GroupHeader header = group.header().value();
        return header.isComplete() ? group : openOrCreate(name, header.initial());
    }

    /** As {@link #open}, for a client that must write nothing, and so cannot finish a creation. */
    public OpenGroup openIfComplete(String name) {
        OpenGroup group = find(name);
        if (!group.header().value().isComplete()) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.NOT_FOUND, "group \"" + name + "\" is still being created");
        }
        return group;
    }

    private OpenGroup find(String name) {
        Stored<GroupHeader> header = header(Limits.checkGroupName(name));
        if (header != null && header.value().stage() == Stage.IMPORTING) {
            throw importing(name, LeaseholdException.Kind.NOT_FOUND);
        }
        if (header == null || !isLive(header)) {
            throw unknown(name);
        }
        return OpenGroup.of(calls, name, header);
    }

    /** Creates the group, which must not exist. */
    public OpenGroup create(String name, Settings settings) {
        Stored<GroupHeader> header = header(Limits.checkGroupName(name));
        boolean resumable = header != null
                && header.value().stage() == Stage.CREATING
                && header.value().initial().equals(settings);
        if (header == null || !isLive(header) || resumable) {
            OpenGroup group = openOrCreate(name, settings);
            if (group.header().value().initial().equals(settings)) {
                return group;
            }
        }
        throw taken(name);
    }

    /** The group as it is; only a new one gets the settings. */
    public OpenGroup openOrCreate(String name, Settings settings) {
        GroupRef top = new GroupRef(Limits.checkGroupName(name), 0);
        while (true) {
            Stored<GroupHeader> header = header(name);
            if (header == null) {
                calls.call(GroupRef.NONE, new Request.Prepare(0));
                calls.call(
                        top,
                        Request.Write.of(new Op.Create<>(Key.HEADER, new GroupHeader(Stage.CREATING, 1, 0, settings))));
                continue;
            }
            OpenGroup group = OpenGroup.of(calls, name, header);
            GroupHeader found = header.value();
            switch (found.stage()) {
                case READY, SEALED -> {
                    return group.unsealed();
                }
                case IMPORTING -> throw importing(name, LeaseholdException.Kind.CONFLICT);
                case CREATING -> finishCreating(group);
                case DELETING -> finishDeleting(group);
                case DELETED ->
                    advance(
                            group,
                            new GroupHeader(Stage.CREATING, found.generation() + 1, found.tokenFloor(), settings));
            }
        }
    }

    /** Deletes the group unless it has members, and keeps only a floor for the tokens of a later one. */
    public void delete(String name) {
        Stored<GroupHeader> found = header(Limits.checkGroupName(name));
        if (found == null) {
            throw unknown(name);
        }
        int generation = found.value().generation();
        if (found.value().stage() == Stage.DELETED) {
            // The deletion may have been cut short before all its nodes were gone.
            calls.call(new GroupRef(name, generation), new Request.Purge());
            throw unknown(name);
        }
        for (;
                found != null
                        && found.value().generation() == generation
                        && found.value().stage() != Stage.DELETED;
                found = header(name)) {
            OpenGroup group = OpenGroup.of(calls, name, found);
            if (found.value().stage() == Stage.DELETING) {
                finishDeleting(group);
                continue;
            }
            // One transaction, so that no agent can join between the look at the members and the mark.
            Reply reply =
                    advance(group, found.value().at(Stage.DELETING), new Op.Delete(Key.Folder.MEMBERS, Op.ANY_VERSION));
            if (reply instanceof Reply.Rejected rejected && rejected.why() == Reply.Rejected.Why.NOT_EMPTY) {
                DeadMembers.evictOrRefuse(group);
            } else if (reply instanceof Reply.Rejected rejected && rejected.why() == Reply.Rejected.Why.MISSING) {
                calls.call(group.ref(), new Request.Prepare(0));
            }
        }
        calls.call(new GroupRef(name, generation), new Request.Purge());
    }

    private void finishCreating(OpenGroup group) {
        GroupHeader header = group.header().value();
        PartitionRecord fresh = PartitionRecord.fresh(null, header.tokenFloor());
        try {
            group.createRecords(PartitionSet.first(header.initial().records()), number -> fresh);
        } catch (LeaseholdException e) {
            Stored<GroupHeader> now = header(group.ref().name());
            if (now == null || now.version() == group.header().version()) {
                throw e;
            }
            return; // Someone else finished first.
        }
        advance(group, header.at(Stage.READY), new Op.Create<>(Key.PLAN, Plan.initial(header.initial())));
    }

    /** With no members left no token can grow, so the floor is stored before any record goes. */
    void finishDeleting(OpenGroup group) {
        GroupHeader header = group.header().value();
        Stored<Plan> plan = calls.read(group.ref(), Key.PLAN);
        int records = plan == null ? Limits.PARTITIONS : plan.value().settings().records();
        LongAccumulator floor = new LongAccumulator(Math::max, header.tokenFloor());
        group.readRecords(
                PartitionSet.first(records),
                (number, record) -> floor.accumulate(record.value().token()));
        Settings last = plan == null ? Settings.empty(false) : plan.value().settings();
        // A sealed group has moved to another ensemble, and goes on reading its stream from there.
        Settings left = Settings.empty(false)
                .withAttributes(
                        Maps.filterKeys(last.attributes(), key -> key.equals(Settings.STREAM) && !last.sealed()));
        advance(group, new GroupHeader(Stage.DELETED, header.generation(), floor.get(), left));
    }

    /**
     * Whether the group was deleted by that time while it read the stream. It says so once only, since a group of that
     * name may later read the stream from another ensemble.
     */
    public boolean unbindDeleted(String name, String stream, Instant deletedBy) {
        Stored<GroupHeader> found = header(Limits.checkGroupName(name));
        if (found == null
                || found.value().stage() != Stage.DELETED
                || found.modifiedMillis() > deletedBy.toEpochMilli()
                || !stream.equals(found.value().initial().attributes().get(Settings.STREAM))) {
            return false;
        }
        GroupHeader unbound = new GroupHeader(
                Stage.DELETED, found.value().generation(), found.value().tokenFloor(), Settings.empty(false));
        return advance(OpenGroup.of(calls, name, found), unbound) instanceof Reply.Written;
    }

    Reply advance(OpenGroup group, GroupHeader next, Op... also) {
        return calls.call(
                group.ref(),
                new Request.Write(Lists.asList(
                        new Op.Update<>(Key.HEADER, next, group.header().version()), also)));
    }

    @Nullable
    Stored<GroupHeader> header(String name) {
        return calls.read(new GroupRef(name, 0), Key.HEADER);
    }

    /** A group that this version cannot read still exists, and must not hide the others. */
    private boolean exists(String name) {
        try {
            Stored<GroupHeader> header = header(name);
            return header != null && isLive(header);
        } catch (LeaseholdException e) {
            if (e.kind() == LeaseholdException.Kind.UNAVAILABLE) {
                throw e;
            }
            return true;
        }
    }

    static boolean isLive(Stored<GroupHeader> header) {
        return header.value().isComplete() || header.value().stage() == Stage.CREATING;
    }

    static LeaseholdException taken(String name) {
        return new LeaseholdException(LeaseholdException.Kind.CONFLICT, "group \"" + name + "\" already exists");
    }

    private static LeaseholdException importing(String name, LeaseholdException.Kind kind) {
        return new LeaseholdException(
                kind, "group \"" + name + "\" is being imported; if that was cut short, import it again or delete it");
    }

    private LeaseholdException unknown(String name) {
        List<String> names = names();
        String hint = names.isEmpty() ? "there are no groups here" : "groups here: " + Phrases.some(names);
        return new LeaseholdException(
                LeaseholdException.Kind.NOT_FOUND, "group \"" + name + "\" does not exist; " + hint);
    }
}
