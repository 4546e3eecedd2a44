package dev.leasehold.it.events;

import dev.leasehold.events.Router;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Source;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Keeps producing in rounds: every key gets one event, which holds the round's number. */
final class KeyedLoad implements AutoCloseable {
    private final AtomicBoolean producing = new AtomicBoolean(true);
    private final CompletableFuture<Integer> rounds;

    KeyedLoad(Source source, int keys) {
        rounds = CompletableFuture.supplyAsync(
                () -> produce(new Router(source), keys), task -> new Thread(task).start());
    }

    private int produce(Router router, int keys) {
        int round = 0;
        while (producing.get()) {
            String value = String.valueOf(++round);
            router.send(IntStream.range(0, keys)
                    .mapToObj(key -> NewEvent.of("k" + key, value))
                    .toList());
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        return round;
    }

    /** Returns how many rounds were sent, and throws if a send failed. */
    int stop() {
        producing.set(false);
        return rounds.join();
    }

    @Override
    public void close() {
        producing.set(false);
    }
}
