package dev.leasehold.service.view;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.leasehold.admin.GroupDescription;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.json.Fragment;
import dev.leasehold.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A group at one moment. Its partitions come in slices that are shared with the previous snapshot where nothing
 * changed, so that each is turned into JSON once and two snapshots are compared quickly.
 */
public record Snapshot(GroupDescription description, Overview overview, List<Slice> slices) {
    private static final int SLICE = 250;

    /** Some neighbouring partitions, and their JSON objects separated by commas. */
    public record Slice(List<PartitionDescription> partitions, Supplier<Fragment> json) {}

    static Snapshot of(GroupDescription description, @Nullable Snapshot previous) {
        List<Slice> slices = new ArrayList<>();
        for (List<PartitionDescription> part : Lists.partition(description.partitions(), SLICE)) {
            Slice earlier = previous == null ? null : Iterables.get(previous.slices, slices.size(), null);
            slices.add(earlier != null && earlier.partitions().equals(part) ? earlier : slice(List.copyOf(part)));
        }
        return new Snapshot(description, Overview.of(description), List.copyOf(slices));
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

    private static Slice slice(List<PartitionDescription> partitions) {
        return new Slice(partitions, Suppliers.memoize(() -> {
            String array = Json.text(partitions);
            return new Fragment(array.substring(1, array.length() - 1));
        }));
    }
}
