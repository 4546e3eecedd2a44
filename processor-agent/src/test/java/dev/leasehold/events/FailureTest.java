package dev.leasehold.events;

import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.source.Event;
import dev.leasehold.source.Fetch;
import dev.leasehold.source.memory.InMemorySource;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class FailureTest extends ProcessorFixture {
    private void failOn(String text, Event event) {
        if (event.text().equals(text)) {
            throw new AssertionError("cannot handle " + text);
        }
    }

    @Test
    void e1FirstBatchIsDeliveredAgainEvenWhenStartingFromLatest() {
        send(0, 1, 3);
        group.join(
                "a",
                processor -> processor.startFrom(StartFrom.LATEST).onBatch((events, partition) -> {
                    throw new IOException("database is down");
                }));
        eventually().until(() -> checkpoint(0) == 3);
        send(0, 4, 6);
        awaitStalled(0, "database is down");

        group.crash("a");
        group.join("b", processor -> processor.startFrom(StartFrom.LATEST).onEvent(this::note));

        group.awaitCaughtUp();
        assertThat(seen).isEqualTo(named(0, 4, 6));
    }

    @Test
    void e2EventThatFailsTwiceIsRetriedAndTheCheckpointWaitsForIt() {
        send(0, 1, 10);
        List<Long> checkpointsAtAttempts = new CopyOnWriteArrayList<>();
        group.join(
                "a",
                processor -> processor.checkpointEvery(1).onEvent((event, partition) -> {
                    if (event.text().equals("0:4")) {
                        checkpointsAtAttempts.add(checkpoint(0));
                        if (checkpointsAtAttempts.size() <= 2) {
                            throw new IOException("not yet");
                        }
                    }
                    seen.add(event.text());
                }));

        group.awaitCaughtUp();
        assertThat(seen).isEqualTo(named(0, 1, 10));
        assertThat(checkpointsAtAttempts).hasSize(3).allMatch(offset -> offset <= 3);
        eventually().until(() -> group.status(0).equals(new WorkStatus(0, 0, false, null)));
    }

    @Test
    void e3EventThatAlwaysFailsBlocksOnlyItsPartitionVisibly() {
        send(0, 1, 10);
        group.join(
                "a",
                processor -> processor.threads(1).onEvent((event, partition) -> {
                    failOn("0:4", event);
                    seen.add(event.text());
                }));
        awaitStalled(0, "event 4@", "times", "cannot handle 0:4");
        send(1, 1, 10);

        eventually().until(() -> checkpoint(1) == 10 && checkpoint(0) == 3);
        assertThat(seenOf(0)).isEqualTo(named(0, 1, 3));
        assertThat(group.status(0).lagEvents()).isEqualTo(7);
        assertThat(group.status(0).lagMillis()).isPositive();
        assertThat(group.status(1).stalled()).isFalse();
    }

    @Test
    void skippingGivesUpAfterSoManyAttempts() {
        send(0, 1, 5);
        group.join(
                "a",
                processor -> processor.skipAfter(3).onEvent((event, partition) -> {
                    seen.add(event.text());
                    failOn("0:4", event);
                }));
        group.awaitCaughtUp();
        assertThat(seen).containsExactly("0:1", "0:2", "0:3", "0:4", "0:4", "0:4", "0:5");
    }

    @Test
    void onlyTheBadEventOfABatchIsDeadLetteredAndOnlyOnceThatSucceeds() throws Exception {
        InMemorySource dead = new InMemorySource("dead", 1);
        dead.setReachable(false);
        send(0, 1, 6);
        group.join(
                "a",
                processor -> processor
                        .deadLetterAfter(2, DeadLetters.sendTo(new Router(dead)))
                        .onBatch((events, partition) -> {
                            events.forEach(event -> failOn("0:4", event));
                            events.forEach(event -> seen.add(event.text()));
                        }));
        awaitStalled(0, "could not be dead-lettered");
        dead.setReachable(true);

        group.awaitCaughtUp();
        assertThat(seen).containsExactly("0:1", "0:2", "0:3", "0:5", "0:6");
        Fetch letters = dead.openReader()
                .read(Map.of(0, dead.bounds(0).start()), 10, 1 << 20, Duration.ZERO)
                .get(0);
        assertThat(((Fetch.Batch) letters).events()).singleElement().satisfies(letter -> {
            assertThat(letter.text()).isEqualTo("0:4");
            assertThat(letter.headers().get("leasehold-error")).contains("cannot handle");
        });
    }

    @Test
    void e5RetentionPastTheCheckpointHaltsUntilItIsReset() throws InterruptedException {
        send(0, 1, 3);
        group.join("a", processor -> processor.onEvent(this::note));
        group.awaitCaughtUp();
        group.leave("a");
        send(0, 4, 9);
        source.expire(0, 6);

        group.join("b", processor -> processor.onEvent(this::note));

        awaitStalled(0, "events 4 to 6", "checkpoint set", "--to earliest");
        assertThat(seen).isEqualTo(named(0, 1, 3));
        group.reset(0, source.bounds(0).start());
        group.awaitCaughtUp();
        assertThat(seen).containsExactly("0:1", "0:2", "0:3", "0:7", "0:8", "0:9");
    }

    @Test
    void e5RecreatedStreamHaltsAndStaysHaltedWhenItGrows() {
        send(0, 1, 3);
        group.join("a", processor -> processor.onEvent(this::note));
        group.awaitCaughtUp();
        source.delete();
        source.create(2);
        awaitStalled(0, "recreated");
        send(0, 11, 19);
        eventually().until(() -> group.status(0).lagEvents() > 0);
        assertThat(seen).isEqualTo(named(0, 1, 3));
    }

    @Test
    void handlerThatHangsIsShownAsStalled() {
        CountDownLatch unblock = new CountDownLatch(1);
        send(0, 1, 2);
        group.join(
                "a",
                processor ->
                        processor.stallAfter(Duration.ofMillis(50)).onEvent((event, partition) -> unblock.await()));
        awaitStalled(0, "has not returned");
        unblock.countDown();
        eventually().until(() -> !group.status(0).stalled());
    }
}
