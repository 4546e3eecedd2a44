package dev.leasehold.service.view;

import dev.leasehold.admin.GroupDescription;
import dev.leasehold.admin.PartitionDescription;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A group at one moment. It shares unchanged slices with the previous snapshot, so the two are compared quickly. */
public record Snapshot(GroupDescription description, Overview overview, List<Slice> slices) {
    static Snapshot of(GroupDescription description, @Nullable Snapshot previous) {
        return new Snapshot(
                description,
                Overview.of(description),
                Slice.of(description.partitions(), previous == null ? List.of() : previous.slices));
    }

    /** The partitions that differ from the earlier snapshot's; empty if the two do not have the same partitions. */
    public Optional<List<PartitionDescription>> changesSince(Snapshot earlier) {
        if (overview.partitions() != earlier.overview.partitions()) {
            return Optional.empty();
        }
        List<PartitionDescription> changed = new ArrayList<>();
        for (int s = 0; s < slices.size(); s++) {
            List<PartitionDescription> now = slices.get(s).partitions();
            List<PartitionDescription> before = earlier.slices.get(s).partitions();
            if (!now.equals(before)) {
                for (int i = 0; i < now.size(); i++) {
                    if (now.get(i).partition() != before.get(i).partition()) {
                        return Optional.empty();
                    } else if (!now.get(i).equals(before.get(i))) {
                        changed.add(now.get(i));
                    }
                }
            }
        }
        return Optional.of(changed);
    }
}
