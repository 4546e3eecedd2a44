package dev.leasehold.admin;

import dev.leasehold.core.model.Settings;
import dev.leasehold.source.Layout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What has been decided for a group as a whole.
 *
 * @param named whether its partitions have names
 * @param stream the stream that it reads, as {@code kind/name}, or null
 * @param resizedTo that stream's partition count after its latest resize, or null if the group has heard of none. While
 *     the group passes a resize, it has other partitions than those.
 * @param frozen whether moves that only improve fairness are held back
 * @param sealed whether it was exported for a move, and can never be worked here again
 * @param drained the ids that must own nothing, also those that are not running
 */
public record GroupSettings(
        boolean named,
        @Nullable String stream,
        @Nullable Integer resizedTo,
        boolean frozen,
        boolean sealed,
        long restartGraceMillis,
        long settleDelayMillis,
        List<String> drained) {

    static GroupSettings of(Settings settings) {
        String generations = settings.attributes().get(Settings.GENERATIONS);
        return new GroupSettings(
                settings.named(),
                settings.attributes().get(Settings.STREAM),
                generations == null ? null : Layout.parse(generations).current().size(),
                settings.frozen(),
                settings.sealed(),
                settings.restartGrace().toMillis(),
                settings.settleDelay().toMillis(),
                List.copyOf(settings.drained()));
    }
}
