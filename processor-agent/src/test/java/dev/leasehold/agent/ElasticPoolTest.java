package dev.leasehold.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ElasticPoolTest {
    @Test
    void atTheProcessLimitOfThreadsTasksWaitTheirTurn() {
        AtomicInteger asked = new AtomicInteger();
        AtomicInteger done = new AtomicInteger();
        CountDownLatch mayEnd = new CountDownLatch(1);
        ElasticPool pool = new ElasticPool(
                task -> {
                    if (asked.incrementAndGet() > 3) {
                        throw new OutOfMemoryError("unable to create native thread");
                    }
                    return new Thread(task);
                },
                new Inbox());
        Runnable blocking = () -> {
            Uninterruptibles.awaitUninterruptibly(mayEnd);
            done.incrementAndGet();
        };
        for (int i = 0; i < 20; i++) {
            pool.execute(blocking);
        }

        await().pollInterval(Duration.ofMillis(5)).until(() -> {
            pool.supervise(MonotonicClock.now());
            return asked.get() > 3;
        });
        pool.execute(blocking);
        mayEnd.countDown();

        await().untilAsserted(() -> assertThat(done).hasValue(21));
        pool.shutDown(Duration.ofSeconds(5));
    }
}
