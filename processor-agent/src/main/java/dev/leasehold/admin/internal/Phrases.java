package dev.leasehold.admin.internal;

import com.google.common.collect.Iterables;
import java.util.List;

/** Wording that several errors share. */
public final class Phrases {
    private static final int MOST_LISTED = 20;

    private Phrases() {}

    /** The names with commas between them, cut short if there are many. */
    public static String some(List<String> names) {
        return String.join(", ", Iterables.limit(names, MOST_LISTED)) + (names.size() > MOST_LISTED ? ", ..." : "");
    }
}
