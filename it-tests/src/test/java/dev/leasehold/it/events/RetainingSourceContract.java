package dev.leasehold.it.events;

import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.source.Event;
import dev.leasehold.source.Generation;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Position;
import dev.leasehold.source.Retention;
import dev.leasehold.source.Routed;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the sources whose layout Leasehold owns must do besides. */
abstract class RetainingSourceContract extends SourceContract {
    @Override
    void expire(int partition, long offset) {
        Retention retention = source.retention().orElseThrow();
        retention.setPeriod(Duration.ZERO);
        retention.record("expiry", Map.of(partition, source.locate(partition, offset)));
        retention.trim(List.of(partition));
    }

    @Test
    void appendForAnotherGenerationIsRefusedWhole() {
        source.create(2);
        assertThat(source.append(new Generation(0, 1), List.of(new Routed(0, NewEvent.of("k", "v")))))
                .isFalse();
        assertThat(source.bounds(0).end().offset()).isZero();
    }

    @Test
    void trimmingWaitsForAGroupForTheSlowestGroupAndForThePeriod() throws Exception {
        source.create(1);
        Retention retention = source.retention().orElseThrow();
        List<Integer> all = List.of(0);
        send(1, 3);
        Position third = source.bounds(0).end();
        send(4, 5);
        Position fifth = source.bounds(0).end();
        assertThat(retention.period()).isEqualTo(Retention.DEFAULT_PERIOD);

        retention.setPeriod(Duration.ZERO);
        assertThat(retention.trim(all)).as("no group").isZero();
        retention.record("fast", Map.of(0, fifth));
        retention.record("slow", Map.of());
        assertThat(retention.trim(all)).as("a group that has not begun").isZero();
        retention.record("slow", Map.of(0, third));
        assertThat(retention.groups()).isEqualTo(Map.of("fast", Map.of(0, 5L), "slow", Map.of(0, 3L)));
        retention.setPeriod(Duration.ofHours(1));
        assertThat(retention.trim(all)).as("too young").isZero();
        retention.setPeriod(Duration.ZERO);
        assertThat(retention.trim(all)).isEqualTo(3);
        assertThat(readToEnd(0, third)).extracting(Event::text).containsExactly("v4", "v5");

        assertThat(retention.forget("slow")).isTrue();
        assertThat(retention.forget("slow")).isFalse();
        assertThat(retention.trim(all)).isEqualTo(2);
        send(6, 6);
        assertThat(readToEnd(0, fifth)).extracting(Event::text).containsExactly("v6");
    }
}
