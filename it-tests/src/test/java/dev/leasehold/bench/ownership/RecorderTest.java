package dev.leasehold.bench.ownership;

import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.bench.ownership.Recorder.Seat;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RecorderTest {
    private long millis;
    private final Recorder recorder = new Recorder(5, () -> millis * 1_000_000);
    private final Seat a = recorder.newSeat();
    private final Seat b = recorder.newSeat();
    private final Seat c = recorder.newSeat();
    private Change coldStart;

    @BeforeEach
    void giveThreeToAAndTwoToB() {
        recorder.joining(List.of(a, b));
        millis = 7;
        IntStream.of(0, 1, 2).forEach(a::acquired);
        IntStream.of(3, 4).forEach(b::acquired);
        millis = 100;
        coldStart = recorder.finish();
    }

    @Test
    void coldStartEndsAtItsLastCallbackAndHasNoGaps() {
        assertThat(coldStart).isEqualTo(new Change(7, 5, 5, 0, 0, 0, 0));
    }

    @Test
    void joinIsSettledOnlyOnceAllIsOwnedAndFair() throws InterruptedException {
        recorder.joining(List.of(c));
        assertThat(settled()).isFalse();
        millis = 102;
        a.released(0);
        assertThat(settled()).isFalse();
        millis = 105;
        c.acquired(0);
        assertThat(settled()).isTrue();
        assertThat(recorder.finish()).isEqualTo(new Change(5, 1, 1, 0, 0, 3, 3));
    }

    @Test
    void sharesThatDifferByTwoAreNotSettled() throws InterruptedException {
        recorder.joining(List.of(c));
        b.released(3);
        c.acquired(3);
        assertThat(settled()).isFalse();
    }

    @Test
    void anUnevenSpreadCanBeAcceptedOnceEveryoneHasAShareAndItHasStood() throws InterruptedException {
        recorder.acceptUnevenAfter(Duration.ofMillis(50));
        recorder.joining(List.of(c));
        millis = 160;
        assertThat(recorder.awaitSettled(Duration.ofMillis(60))).isFalse();
        b.released(3);
        c.acquired(3);
        millis = 209;
        assertThat(recorder.awaitSettled(Duration.ofMillis(60))).isFalse();
        millis = 210;
        assertThat(recorder.awaitSettled(Duration.ofMillis(60))).isTrue();
        assertThat(recorder.finish().millis()).isEqualTo(60);
    }

    @Test
    void needlessMoveCountsAndPutsOffTheEnd() {
        recorder.joining(List.of(c));
        a.released(0);
        c.acquired(0);
        millis = 110;
        b.released(3);
        millis = 120;
        b.acquired(3);
        assertThat(recorder.finish()).isEqualTo(new Change(20, 2, 1, 0, 0, 10, 10));
    }

    @Test
    void takingBeforeTheReleaseIsAnOverlap() throws InterruptedException {
        recorder.joining(List.of(c));
        c.acquired(0);
        a.released(0);
        assertThat(settled()).isTrue();
        assertThat(recorder.finish().overlaps()).isEqualTo(1);
    }

    @Test
    void leaverCountsAsNoOwnerAndItsShareIsTheMinimum() throws InterruptedException {
        recorder.leaving(b);
        assertThat(settled()).isFalse();
        millis = 101;
        IntStream.of(3, 4).forEach(b::released);
        millis = 104;
        IntStream.of(3, 4).forEach(a::acquired);
        assertThat(recorder.finish()).isEqualTo(new Change(4, 2, 2, 0, 0, 3, 3));
    }

    @Test
    void gapRunsFromTheCrashAndAVictimNeverToldToStopOverlaps() {
        recorder.crashing(b);
        millis = 1000;
        b.lost(3);
        millis = 1100;
        IntStream.of(3, 4).forEach(a::acquired);
        assertThat(recorder.finish()).isEqualTo(new Change(1000, 2, 2, 1, 0, 1000, 1000));
    }

    @Test
    void lossByALiveMemberBetweenChangesIsChargedToTheNext() {
        a.lost(0);
        a.acquired(0);
        recorder.joining(List.of());
        assertThat(recorder.finish()).isEqualTo(new Change(0, 1, 0, 0, 1, 0, 0));
    }

    @Test
    void settlingAfterTheLimitDoesNotCount() throws InterruptedException {
        recorder.leaving(b);
        millis = 200;
        IntStream.of(3, 4).forEach(a::acquired);
        assertThat(recorder.awaitSettled(Duration.ofMillis(99))).isFalse();
        assertThat(recorder.awaitSettled(Duration.ofMillis(100))).isTrue();
    }

    private boolean settled() throws InterruptedException {
        return recorder.awaitSettled(Duration.ofMillis(millis - 100));
    }
}
