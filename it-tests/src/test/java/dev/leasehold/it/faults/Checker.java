package dev.leasehold.it.faults;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Judges the agents' journals. It shares no code with the product and never asks it anything. Times are {@link
 * System#nanoTime()}, which is one clock for all the processes of a Linux or macOS host.
 *
 * <pre>
 * acquired LEASE PARTITION TOKEN POSITION    the position to start from, as TOKEN:STEP
 * valid    LEASE BEFORE AFTER                isValid() was true between these times
 * stored   LEASE STEP SENT                   position TOKEN:STEP, sent at that time, was acknowledged
 * </pre>
 */
final class Checker {
    static final String NO_POSITION = "0:0";

    record Position(long token, long step) implements Comparable<Position> {
        private static final Comparator<Position> ORDER =
                comparingLong(Position::token).thenComparingLong(Position::step);

        static Position parse(String text) {
            List<String> parts = Splitter.on(':').splitToList(text);
            return new Position(Long.parseLong(parts.get(0)), Long.parseLong(parts.get(1)));
        }

        @Override
        public int compareTo(Position other) {
            return ORDER.compare(this, other);
        }

        @Override
        public String toString() {
            return token + ":" + step;
        }
    }

    /** All that is known of one lease. It was first valid no later than {@code from}, and last no earlier than {@code until}. */
    static final class Tenancy {
        final String agent;
        final int partition;
        final long token;
        final Position start;
        long from = Long.MAX_VALUE;
        long until = Long.MIN_VALUE;
        long storedStep;
        long storedSentAt = Long.MIN_VALUE;

        Tenancy(String agent, int partition, long token, Position start) {
            this.agent = agent;
            this.partition = partition;
            this.token = token;
            this.start = start;
        }

        boolean wasSeenValid() {
            return until != Long.MIN_VALUE;
        }

        @Override
        public String toString() {
            return agent + "'s lease on partition " + partition + " with token " + token;
        }
    }

    private final Map<String, Tenancy> tenancies = new LinkedHashMap<>();
    private long sightings;
    private long checkpoints;

    void read(String agent, String line) {
        List<String> words = Splitter.on(' ').splitToList(line);
        String key = agent + " " + words.get(1);
        Tenancy tenancy = tenancies.get(key);
        long first = Long.parseLong(words.get(2));
        long second = Long.parseLong(words.get(3));
        switch (words.get(0)) {
            case "acquired" ->
                tenancies.put(key, new Tenancy(agent, (int) first, second, Position.parse(words.get(4))));
            case "valid" -> {
                tenancy.until = Math.max(tenancy.until, first);
                tenancy.from = Math.min(tenancy.from, second);
                sightings++;
            }
            case "stored" -> {
                tenancy.storedStep = Math.max(tenancy.storedStep, first);
                tenancy.storedSentAt = Math.max(tenancy.storedSentAt, second);
                checkpoints++;
            }
            default -> throw new IllegalArgumentException("unknown line in " + agent + "'s journal: " + line);
        }
    }

    List<Tenancy> tenancies() {
        return List.copyOf(tenancies.values());
    }

    List<String> violations() {
        List<String> found = new ArrayList<>();
        for (List<Tenancy> ofPartition : tenancies.values().stream()
                .sorted(comparingLong(tenancy -> tenancy.token))
                .collect(groupingBy(tenancy -> tenancy.partition))
                .values()) {
            for (int later = 1; later < ofPartition.size(); later++) {
                for (Tenancy earlier : ofPartition.subList(0, later)) {
                    compare(earlier, ofPartition.get(later), found);
                }
            }
        }
        return found;
    }

    /** The later lease is the one with the larger token. */
    private static void compare(Tenancy earlier, Tenancy later, List<String> found) {
        if (earlier.token == later.token) {
            found.add("token repeated: " + earlier + ", and " + later);
        } else if (earlier.wasSeenValid() && later.wasSeenValid() && earlier.until > later.from) {
            found.add(
                    earlier.from > later.until
                            ? "token went back: " + earlier + " came after " + later
                            : "overlap: " + earlier + " was valid " + (earlier.until - later.from) + " ns after "
                                    + later + " was");
        }
        Position stored = new Position(earlier.token, earlier.storedStep);
        if (earlier.storedStep > 0 && later.start.compareTo(stored) < 0) {
            found.add("checkpoint lost: " + earlier + " stored " + stored + ", but " + later + " started from "
                    + later.start);
        }
    }

    @Override
    public String toString() {
        return tenancies.size() + " leases, seen valid " + sightings + " times, with " + checkpoints
                + " acknowledged checkpoints";
    }
}
