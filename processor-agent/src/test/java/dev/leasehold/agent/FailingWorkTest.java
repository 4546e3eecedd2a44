package dev.leasehold.agent;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.core.model.WorkStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailingWorkTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    private final CountDownLatch mayEnd = new CountDownLatch(1);
    private final AtomicInteger attempts = new AtomicInteger();

    @AfterEach
    void letWorkEnd() {
        mayEnd.countDown();
    }

    /** L11. */
    @Test
    void aWorkerThatThrowsAnErrorIsStartedAgainUnderTheSameLease() {
        Agent agent = cluster.start(cluster.agent("a").initialPartitions(1).worker(lease -> {
            if (attempts.incrementAndGet() < 3) {
                throw new StackOverflowError("deep");
            }
            lease.checkpoint("token " + lease.fencingToken()).get();
            mayEnd.await();
        }));

        await().until(() ->
                "token 1".equals(cluster.describe().partitions().get(0).checkpoint()));
        assertThat(agent.status().lastError()).get().asString().contains("partition 0", "StackOverflowError: deep");
        assertThat(cluster.describe().partitions().get(0).error()).contains("deep");
    }

    /** L11. */
    @Test
    void aWorkerThatKeepsFailingOffersItsPartitionToAnotherAgent() {
        cluster.start(cluster.agent("a").initialPartitions(1).worker(lease -> {
            attempts.incrementAndGet();
            throw new IOException("no database");
        }));
        Recorder b = new Recorder();
        cluster.start(cluster.agent("b").listener(b));

        assertThat(b.first().partition()).isZero();
        assertThat(attempts.get()).isGreaterThanOrEqualTo(5);
    }

    /** L11. */
    @Test
    void aListenerThatKeepsFailingOffersItsPartitionToAnotherAgent() {
        AtomicInteger releases = new AtomicInteger();
        cluster.start(cluster.agent("a").initialPartitions(1).listener(new LeaseListener() {
            @Override
            public void onAcquired(Lease lease) {
                attempts.incrementAndGet();
                throw new LinkageError("broken");
            }

            @Override
            public void onReleasing(Lease lease) {
                if (releases.incrementAndGet() == 1) {
                    throw new IllegalStateException("once");
                }
            }
        }));
        Recorder b = new Recorder();
        cluster.start(cluster.agent("b").listener(b));

        assertThat(b.first().partition()).isZero();
        assertThat(attempts.get()).isGreaterThanOrEqualTo(5);
        assertThat(releases.get()).isGreaterThanOrEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailureIsShownUntilTheWorkerHasRecoveredOrSaysOtherwise(boolean reports) {
        Duration leaseDuration = Duration.ofSeconds(1);
        cluster.start(cluster.agent("a")
                .initialPartitions(1)
                .leaseDuration(leaseDuration)
                .worker(lease -> {
                    if (attempts.incrementAndGet() == 1) {
                        throw new IOException("no database");
                    }
                    if (reports) {
                        lease.report(new WorkStatus(7, -1, false, null));
                    }
                    mayEnd.await();
                }));
        Callable<PartitionDescription> partition =
                () -> cluster.describe().partitions().get(0);

        if (reports) {
            await().during(leaseDuration.multipliedBy(4))
                    .until(partition, shown -> Objects.equals(shown.lagEvents(), 7L));
        } else {
            long token =
                    await().until(partition, shown -> shown.error() != null).fencingToken();
            await().until(partition, shown -> shown.error() == null && shown.fencingToken() == token);
        }
    }

    @Test
    void aStandbyStandsInForAnAgentWhoseWorkKeepsFailing() {
        cluster.start(cluster.agent("a").initialPartitions(2).worker(lease -> {
            checkState(lease.partition() == 0, "no database");
            mayEnd.await();
        }));
        Recorder standby = new Recorder();
        cluster.start(cluster.agent("b").tier(1).listener(standby));

        assertThat(standby.first().partition()).isEqualTo(1);
        assertThat(cluster.awaitShares(1, 1).partitions().get(1).reason()).contains("only a standby could take it");
    }

    @Test
    void closingWaitsForWorkThatHasLostItsLease() {
        AtomicReference<Lease> first = new AtomicReference<>();
        Agent agent = cluster.start(cluster.agent("a")
                .initialPartitions(1)
                .handoffTimeout(Duration.ofMillis(50))
                .worker(lease -> {
                    first.set(lease);
                    lease.release();
                    Uninterruptibles.awaitUninterruptibly(mayEnd);
                }));
        await().until(() -> first.get() != null && !first.get().isValid());

        Thread closer = new Thread(() -> agent.close(Duration.ofHours(1)));
        closer.start();

        await().until(() -> cluster.describe().agents().isEmpty());
        await().during(Duration.ofSeconds(1)).until(closer::isAlive);
        mayEnd.countDown();
        await().until(() -> !closer.isAlive());
    }

    @Test
    void aWorkerThatReturnsEarlyIsStartedAgain() {
        cluster.start(cluster.agent("a").initialPartitions(1).worker(lease -> attempts.incrementAndGet()));

        await().until(() -> attempts.get() >= 2);
        assertThat(cluster.describe().partitions().get(0).fencingToken()).isEqualTo(1);
    }

    /** L12. */
    @Test
    void blockedCallbacksNeitherCostTheLeaseNorHoldUpOtherPartitions() {
        Duration leaseDuration = Duration.ofSeconds(2);
        Recorder blocking = new Recorder() {
            @Override
            public void onAcquired(Lease lease) {
                super.onAcquired(lease);
                Uninterruptibles.awaitUninterruptibly(mayEnd);
            }
        };
        cluster.start(cluster.agent("a")
                .initialPartitions(50)
                .leaseDuration(leaseDuration)
                .listener(blocking));
        cluster.start(cluster.agent("idle").tier(1).listener(lease -> {}));

        await().until(() -> blocking.acquired.size() == 50);
        await().during(leaseDuration.multipliedBy(3))
                .until(() -> blocking.acquired.stream().allMatch(Lease::isValid));
        assertThat(cluster.describe().partitions()).allMatch(partition -> partition.fencingToken() == 1);
    }

    @Test
    void callbacksForOnePartitionNeverOverlapAcrossLeases() {
        List<String> calls = new CopyOnWriteArrayList<>();
        cluster.start(cluster.agent("a")
                .initialPartitions(1)
                .handoffTimeout(Duration.ofMillis(100))
                .listener(new LeaseListener() {
                    @Override
                    public void onAcquired(Lease lease) {
                        calls.add("acquired " + lease.fencingToken());
                        if (lease.fencingToken() == 1) {
                            lease.release();
                            Uninterruptibles.awaitUninterruptibly(mayEnd);
                            calls.add("returned 1");
                        }
                    }

                    @Override
                    public void onLost(Lease lease) {
                        calls.add("lost " + lease.fencingToken());
                    }
                }));
        await().during(Duration.ofMillis(1_500)).until(() -> calls.equals(List.of("acquired 1")));

        mayEnd.countDown();

        await().untilAsserted(
                        () -> assertThat(calls).containsExactly("acquired 1", "returned 1", "lost 1", "acquired 2"));
    }

    @Test
    void aListenersThreadsDoNotGrowWithItsPartitions() {
        cluster.start(cluster.agent("many").initialPartitions(10_000).listener(lease -> attempts.incrementAndGet()));

        await().until(() -> attempts.get() == 10_000);
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> thread.getName().startsWith("leasehold-many"))
                .hasSizeLessThan(20);
    }
}
