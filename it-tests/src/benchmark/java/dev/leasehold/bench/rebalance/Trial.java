package dev.leasehold.bench.rebalance;

import com.google.common.primitives.Longs;
import dev.leasehold.bench.contender.Cluster;
import dev.leasehold.bench.contender.Cluster.Member;
import dev.leasehold.bench.ownership.Change;
import dev.leasehold.bench.ownership.Recorder;
import dev.leasehold.bench.ownership.Recorder.Seat;
import dev.leasehold.bench.rebalance.Outcome.Round;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** The life of one group. Each change throws {@link TimeoutException} if the group does not settle within the limit. */
final class Trial implements AutoCloseable {
    private static final long SHORTEST_QUIET_MILLIS = 50;
    private static final long LONGEST_QUIET_MILLIS = 500;
    private static final long AFTERMATH_MILLIS = 200;
    private static final Duration UNEVEN_REST = Duration.ofSeconds(2);

    private record Seated(Seat seat, Member member) {}

    private final Cluster cluster;
    private final Case plan;
    private final boolean hurried;
    private final Cluster.Group group;
    private final Recorder recorder;
    private final List<Seated> members = new CopyOnWriteArrayList<>();
    private final List<Seated> victims = new ArrayList<>();

    Trial(Cluster cluster, Case plan, boolean hurried) throws Exception {
        this.cluster = cluster;
        this.plan = plan;
        this.hurried = hurried;
        group = cluster.createGroup(plan.size().partitions(), plan.scenarios().contains(Scenario.CRASH));
        recorder = new Recorder(plan.size().partitions(), System::nanoTime);
        if (cluster.mayRestUneven()) {
            recorder.acceptUnevenAfter(UNEVEN_REST);
        }
        // The last group's connections are still closing, which would cost this one time and hide its heap.
        Thread.sleep(hurried ? 0 : AFTERMATH_MILLIS);
    }

    Round coldStart() throws Exception {
        List<Seat> seats =
                Stream.generate(recorder::newSeat).limit(plan.size().agents()).toList();
        new Together<>(seats, seat -> members.add(new Seated(seat, group.member(seat, false)))).run();

        return start(members, plan.limit(), !hurried);
    }

    Round idle() throws Exception {
        long requests = cluster.requests();
        long started = System.nanoTime();
        recorder.joining(List.of());
        Thread.sleep(plan.idle().toMillis());
        requests = cluster.requests() - requests;
        double millis = (System.nanoTime() - started) / 1e6;
        if (!recorder.awaitSettled(plan.idle().plus(plan.limit()))) {
            throw new TimeoutException(recorder.toString());
        }
        Change seen = recorder.finish();
        return new Round(new Change(millis, seen.moves(), 0, seen.overlaps(), seen.losses(), 0, 0), requests);
    }

    Round join() throws Exception {
        return start(List.of(build(members, false)), plan.limit(), !hurried);
    }

    /** One of the members that were there before the last join leaves, another one in each round. */
    Round leave(int round) throws Exception {
        return stop(members.remove(round % plan.size().agents()), plan.limit(), !hurried);
    }

    void addVictim() throws Exception {
        start(List.of(build(victims, true)), plan.limit(), false);
    }

    Round crash() throws Exception {
        Seated victim = victims.get(0);
        return change(
                new Together<>(victims, each -> each.member().crash()),
                () -> recorder.crashing(victim.seat()),
                plan.limit(),
                true);
    }

    /** Replaces every member in turn, each step as soon as the last has settled, and sums the steps. */
    Round rollingRestart() throws Exception {
        Change sum = Change.NONE;
        long requests = 0;
        for (int step = 0; step < 2 * plan.size().agents(); step++) {
            Duration left = plan.limit().minusMillis((long) sum.millis());
            Round round = step % 2 == 0
                    ? stop(members.remove(0), left, false)
                    : start(List.of(build(members, false)), left, false);
            sum = sum.then(round.change());
            requests += round.requests();
        }
        return new Round(sum, requests);
    }

    @Override
    public void close() throws Exception {
        members.addAll(victims);
        new Together<>(members, each -> each.member().close()).run();
        group.close();
    }

    private Seated build(List<Seated> into, boolean willCrash) throws Exception {
        Seat seat = recorder.newSeat();
        Seated built = new Seated(seat, group.member(seat, willCrash));
        into.add(built);
        return built;
    }

    private Round start(List<Seated> joiners, Duration limit, boolean awaitQuiet) throws Exception {
        List<Seat> seats = joiners.stream().map(Seated::seat).toList();
        return change(
                new Together<>(joiners, each -> each.member().start()),
                () -> recorder.joining(seats),
                limit,
                awaitQuiet);
    }

    private Round stop(Seated leaver, Duration limit, boolean awaitQuiet) throws Exception {
        return change(
                new Together<>(List.of(leaver), each -> each.member().close()),
                () -> recorder.leaving(leaver.seat()),
                limit,
                awaitQuiet);
    }

    private Round change(Together<Seated> calls, Runnable startClock, Duration limit, boolean awaitQuiet)
            throws Exception {
        long requestsBefore = cluster.requests();
        long started = System.nanoTime();
        startClock.run();
        calls.release();
        long callbacks;
        long requests;
        do {
            if (!recorder.awaitSettled(limit)) {
                calls.rethrowFailure();
                throw new TimeoutException(recorder.toString());
            }
            callbacks = recorder.callbacks();
            requests = cluster.requests() - requestsBefore;
            // A fair spread may be a passing one. The wait also lets a system tidy up before the next change.
            long half = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started) / 2;
            Thread.sleep(awaitQuiet ? Longs.constrainToRange(half, SHORTEST_QUIET_MILLIS, LONGEST_QUIET_MILLIS) : 0);
        } while (recorder.callbacks() != callbacks);
        Round round = new Round(recorder.finish(), requests);
        calls.await();
        return round;
    }
}
