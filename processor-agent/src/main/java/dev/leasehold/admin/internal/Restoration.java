package dev.leasehold.admin.internal;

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
import java.util.List;

/** Creates a group from an export. Until its last step nobody can see or join the group. */
public final class Restoration {
    private final Catalog catalog;
    private final StoreCalls calls;

    public Restoration(Catalog catalog) {
        this.catalog = catalog;
        calls = catalog.calls();
    }

    /**
     * Creates the group, which must not exist, with these records. Their tokens are all raised by the same amount, so
     * that they keep their order and none lies below the floor, or below what an earlier group of the name gave out.
     *
     * @return the lowest token
     */
    public long restore(String name, Settings settings, List<PartitionRecord> records, long tokenFloor) {
        OpenGroup group = beginImport(Limits.checkGroupName(name), settings, tokenFloor);
        long floor = group.header().value().tokenFloor();
        long raise =
                floor - records.stream().mapToLong(PartitionRecord::token).min().orElse(0);
        if (group.ref().generation() > 1) {
            calls.call(new GroupRef(name, group.ref().generation() - 1), new Request.Purge());
        }
        group.createRecords(PartitionSet.first(records.size()), number -> {
            PartitionRecord record = records.get(number);
            return PartitionRecord.fresh(record.name(), record.token() + raise)
                    .withProgress(record.checkpoint(), record.status());
        });
        catalog.advance(
                group, group.header().value().at(Stage.READY), new Op.Create<>(Key.PLAN, Plan.initial(settings)));
        Stored<GroupHeader> now = catalog.header(name);
        if (now == null || !now.value().equals(group.header().value().at(Stage.READY))) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.CONFLICT,
                    "group \"" + name + "\" was imported or deleted by someone else meanwhile");
        }
        return floor;
    }

    /** Always in a generation of its own, so that nothing of an import that was cut short shows through. */
    private OpenGroup beginImport(String name, Settings settings, long tokenFloor) {
        calls.call(GroupRef.NONE, new Request.Prepare(0));
        while (true) {
            Stored<GroupHeader> header = catalog.header(name);
            if (header != null && Catalog.isLive(header)) {
                throw Catalog.taken(name);
            }
            if (header != null && header.value().stage() == Stage.DELETING) {
                catalog.finishDeleting(OpenGroup.of(calls, name, header));
                continue;
            }
            GroupHeader next = new GroupHeader(
                    Stage.IMPORTING,
                    header == null ? 1 : header.value().generation() + 1,
                    Math.max(tokenFloor, header == null ? 0 : header.value().tokenFloor()),
                    settings);
            Op op = header == null
                    ? new Op.Create<>(Key.HEADER, next)
                    : new Op.Update<>(Key.HEADER, next, header.version());
            if (calls.call(new GroupRef(name, 0), Request.Write.of(op)) instanceof Reply.Written written) {
                return OpenGroup.of(
                        calls, name, header == null ? new Stored<>(next, 0, 0) : header.next(next, written.atMillis()));
            }
        }
    }
}
