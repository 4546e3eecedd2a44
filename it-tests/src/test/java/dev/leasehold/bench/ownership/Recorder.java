package dev.leasehold.bench.ownership;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Follows who owns what in one group. A callback costs a lock, a clock read and a few array writes, and the callback
 * that makes the group settled notes the time itself, so nothing is polled.
 */
public final class Recorder {
    private static final long NEVER = Long.MIN_VALUE;

    private final LongSupplier nanoClock;
    private final Seat[] owners;
    private final long[] unownedSince;
    private final long[] gapNanos;
    private final List<Seat> live = new ArrayList<>();
    private int owned;
    private int fairSeats;
    private long begunAt;
    private long settledAt = NEVER;
    private long stirredAt;
    private long restNanos = Long.MAX_VALUE;
    private long callbacks;
    private int minimum;
    private int moves;
    private int overlaps;
    private int losses;

    public Recorder(int partitions, LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
        owners = new Seat[partitions];
        unownedSince = new long[partitions];
        gapNanos = new long[partitions];
        Arrays.fill(unownedSince, NEVER);
        Arrays.fill(gapNanos, NEVER);
    }

    /** One member's place in the group. Its system's callbacks report here. */
    public final class Seat {
        private int share;
        private boolean isLive;
        private boolean crashed;

        private Seat() {}

        public void acquired(int partition) {
            acquire(this, partition);
        }

        public void released(int partition) {
            release(this, partition, false);
        }

        public void lost(int partition) {
            release(this, partition, true);
        }
    }

    public Seat newSeat() {
        return new Seat();
    }

    /** Takes an uneven spread as final once it has stood for so long. The change then ended at its last callback. */
    public synchronized void acceptUnevenAfter(Duration rest) {
        restNanos = rest.toNanos();
    }

    /** Starts the clock on members that are about to start. With none, it starts a spell in which nothing changes. */
    public synchronized void joining(Collection<Seat> seats) {
        seats.forEach(seat -> seat.isLive = true);
        live.addAll(seats);
        begin();
    }

    /** Starts the clock on a member that is about to close. */
    public synchronized void leaving(Seat seat) {
        seat.isLive = false;
        live.remove(seat);
        begin();
    }

    /** Starts the clock on a crash. The member's partitions count as unowned from now, whatever it believes. */
    public synchronized void crashing(Seat seat) {
        seat.crashed = true;
        leaving(seat);
        for (int partition = 0; partition < owners.length; partition++) {
            if (owners[partition] == seat) {
                unownedSince[partition] = begunAt;
            }
        }
    }

    /** Waits until the group is settled, but no longer than {@code limit} from the start of the change. */
    public synchronized boolean awaitSettled(Duration limit) throws InterruptedException {
        while (settledAt == NEVER) {
            long now = nanoClock.getAsLong();
            long left = begunAt + limit.toNanos() - now;
            if (now - stirredAt >= restNanos
                    && owned == owners.length
                    && live.stream().allMatch(seat -> seat.share > 0)) {
                settledAt = stirredAt;
            } else if (left <= 0) {
                return false;
            } else {
                TimeUnit.NANOSECONDS.timedWait(this, Math.min(left, restNanos / 10));
            }
        }
        return settledAt - begunAt <= limit.toNanos();
    }

    /** A count that stands still while the group is quiet. */
    public synchronized long callbacks() {
        return callbacks;
    }

    /** Ends the change. Callbacks that come after this are charged to the next one, so none goes uncounted. */
    public synchronized Change finish() {
        long[] gaps =
                Arrays.stream(gapNanos).filter(gap -> gap != NEVER).sorted().toArray();
        Change change = new Change(
                ((settledAt == NEVER ? nanoClock.getAsLong() : settledAt) - begunAt) / 1e6,
                moves,
                minimum,
                overlaps,
                losses,
                gaps.length == 0 ? 0 : gaps[gaps.length / 2] / 1e6,
                gaps.length == 0 ? 0 : gaps[gaps.length - 1] / 1e6);
        moves = 0;
        overlaps = 0;
        losses = 0;
        Arrays.fill(gapNanos, NEVER);
        return change;
    }

    @Override
    public synchronized String toString() {
        IntSummaryStatistics shares = live.stream().mapToInt(seat -> seat.share).summaryStatistics();
        return "%d of %d partitions owned, in shares of %d to %d, after %d moves"
                .formatted(owned, owners.length, shares.getMin(), shares.getMax(), moves);
    }

    private void begin() {
        // Most partitions can stay if the shares that are one larger go to those who hold most.
        live.sort(Comparator.comparingInt(seat -> -seat.share));
        minimum = owners.length;
        owned = 0;
        fairSeats = 0;
        for (int rank = 0; rank < live.size(); rank++) {
            Seat seat = live.get(rank);
            int quota = owners.length / live.size() + (rank < owners.length % live.size() ? 1 : 0);
            minimum -= Math.min(seat.share, quota);
            owned += seat.share;
            fairSeats += fair(seat);
        }
        begunAt = nanoClock.getAsLong();
        judge(begunAt);
    }

    private synchronized void acquire(Seat seat, int partition) {
        long now = nanoClock.getAsLong();
        Seat previous = owners[partition];
        if (previous != null) {
            overlaps += previous == seat ? 0 : 1;
            vacate(previous, partition, now);
        }
        if (unownedSince[partition] != NEVER) {
            gapNanos[partition] = Math.max(gapNanos[partition], 0) + now - unownedSince[partition];
        }
        owners[partition] = seat;
        moves++;
        adjust(seat, 1);
        callbacks++;
        judge(now);
    }

    private synchronized void release(Seat seat, int partition, boolean unplanned) {
        losses += unplanned && !seat.crashed ? 1 : 0;
        if (owners[partition] == seat) {
            long now = nanoClock.getAsLong();
            vacate(seat, partition, now);
            callbacks++;
            judge(now);
        }
    }

    private void vacate(Seat seat, int partition, long now) {
        owners[partition] = null;
        if (!seat.crashed) {
            unownedSince[partition] = now;
        }
        adjust(seat, -1);
    }

    private void adjust(Seat seat, int difference) {
        fairSeats -= fair(seat);
        seat.share += difference;
        fairSeats += fair(seat);
        owned += seat.isLive ? difference : 0;
    }

    /** 1 if the member is live and holds the mean share, rounded up or down. */
    private int fair(Seat seat) {
        return seat.isLive && Math.abs((long) seat.share * live.size() - owners.length) < live.size() ? 1 : 0;
    }

    private void judge(long now) {
        stirredAt = now;
        if (owned == owners.length && fairSeats == live.size()) {
            settledAt = now;
            notifyAll();
        } else {
            settledAt = NEVER;
        }
    }
}
