package dev.leasehold.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Sources;
import dev.leasehold.source.memory.InMemorySource;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RouterTest {
    private final InMemorySource source = new InMemorySource("orders", 8);
    private final Router router = new Router(source);

    private List<Long> sizes() {
        return source.layout().partitions().stream()
                .map(partition -> source.bounds(partition).end().offset())
                .toList();
    }

    @Test
    void keysGoWhereKafkaSendsThem() {
        Random random = new Random(1);
        for (int i = 0; i < 5_000; i++) {
            String key = new String(random.ints(i % 23, 1, 0x3000).toArray(), 0, i % 23);
            int partitions = 1 + random.nextInt(1000);
            assertThat(Router.partitionOf(key, partitions))
                    .isEqualTo(Utils.toPositive(Utils.murmur2(key.getBytes(UTF_8))) % partitions);
        }
    }

    @Test
    void keylessSingleEventsGoRoundRobin() {
        IntStream.range(0, 24).forEach(n -> router.send(null, "v"));
        assertThat(sizes()).containsOnly(3L);
    }

    @Test
    void keylessBatchIsSpreadEvenlyWithTheRestOnRandomPartitions() {
        Set<List<Long>> spreads = new HashSet<>();
        for (int round = 0; round < 200; round++) {
            source.delete();
            source.create(8);
            router.send(Collections.nCopies(19, NewEvent.of(null, "v")));
            assertThat(sizes()).containsExactlyInAnyOrder(3L, 3L, 3L, 2L, 2L, 2L, 2L, 2L);
            spreads.add(sizes());
        }
        assertThat(spreads).as("of the 56 ways to choose three").hasSizeGreaterThan(30);
    }

    @Test
    void routesAgainWhenTheLayoutHasChanged() {
        router.send("first", "v");
        source.growTo(64);
        router.send("c-17", "v");
        assertThat(sizes().get(Router.partitionOf("c-17", 64))).isOne();
    }

    @Test
    void eventThatNoSourceCouldStoreIsRefused() {
        assertThatThrownBy(() -> NewEvent.of("k", new byte[NewEvent.MAX_BYTES]))
                .hasMessageContaining("limit is 1000000");
        assertThatThrownBy(() -> NewEvent.of("a\0b", "v")).hasMessageContaining("NUL");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://u:hunter2@127.0.0.1/db",
                "jdbc:postgresql://u:hunter2@127.0.0.1/db",
                "jdbc:postgresql://127.0.0.1?password=hunter2",
                "jdbc:postgresql://127.0.0.1/db;password=hunter2",
                "jdbc:postgresql://127.0.0.1/db?password=%hunter2",
                "redis://:hunter2 x@127.0.0.1",
                "redis://u:hunter2/x@127.0.0.1",
                "kafka://u:hunter2@127.0.0.1:1"
            })
    void malformedUriIsRefusedWithoutShowingItsPassword(String uri) {
        assertThatThrownBy(() -> Sources.open(uri, "orders"))
                .isInstanceOf(IllegalArgumentException.class)
                .satisfies(e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain("hunter2"));
    }
}
