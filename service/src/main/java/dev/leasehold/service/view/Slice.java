package dev.leasehold.service.view;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.json.Fragment;
import dev.leasehold.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Some neighbours in a list of partitions. The JSON of all its slices, end to end, is the inside of an array. */
public final class Slice {
    private static final int SIZE = 250;

    private final List<PartitionDescription> partitions;
    private final boolean first;
    private final boolean shortened;
    private final Supplier<Fragment> json;

    private Slice(List<PartitionDescription> partitions, boolean first) {
        this.partitions = partitions;
        this.first = first;
        shortened = partitions.stream().anyMatch(LongCheckpoints::isShortened);
        json = Suppliers.memoize(() -> toJson(partitions, first));
    }

    /** Where nothing changed it reuses an earlier slice, so that each is turned into JSON once. */
    public static List<Slice> of(List<PartitionDescription> partitions, List<Slice> earlier) {
        List<Slice> slices = new ArrayList<>();
        for (List<PartitionDescription> part : Lists.partition(partitions, SIZE)) {
            Slice same = Iterables.get(earlier, slices.size(), null);
            slices.add(
                    same != null && same.partitions.equals(part)
                            ? same
                            : new Slice(List.copyOf(part), slices.isEmpty()));
        }
        return List.copyOf(slices);
    }

    List<PartitionDescription> partitions() {
        return partitions;
    }

    /** Whether the view holds only the beginning of one of its checkpoints. */
    public boolean isShortened() {
        return shortened;
    }

    /** As the view holds it. */
    public Fragment json() {
        return json.get();
    }

    /** With what was shortened made whole by the function. The result is not kept. */
    public Fragment json(UnaryOperator<List<PartitionDescription>> makeWhole) {
        return shortened ? toJson(makeWhole.apply(partitions), first) : json();
    }

    private static Fragment toJson(List<PartitionDescription> partitions, boolean first) {
        String array = Json.text(partitions);
        return new Fragment((first ? "" : ",") + array.substring(1, array.length() - 1));
    }
}
