package dev.leasehold.it.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.leasehold.it.support.Cli;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class JoinProcessesTest {
    @AutoClose
    private final EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();

    private final Map<String, Cli> agents = new TreeMap<>();

    @AfterEach
    void stopAgents() {
        agents.values().forEach(Cli::close);
    }

    @Test
    void joinsSignalsAndCrashesMoveOnlyWhatTheyMust() {
        Cli.run("group", "create", "orders", "--partitions", "37", "--connect", zooKeeper.address())
                .succeeded();
        List.of("a", "b", "c", "d").forEach(this::join);
        List<String> four = settledOwners();
        assertThat(agents.keySet()).map(id -> Collections.frequency(four, id)).containsExactlyInAnyOrder(10, 9, 9, 9);

        join("e");
        List<String> five = settledOwners();
        assertThat(moved(four, five)).hasSize(7).isEqualTo(heldBy("e", five));

        try (Cli b = agents.remove("b")) {
            b.terminate().succeeded();
            assertThat(holdings(b)).isEmpty();
            assertThat(b.jsonLines())
                    .noneMatch(event -> event.get("event").asText().equals("lost"));
        }
        List<String> afterSignal = settledOwners();
        assertThat(moved(five, afterSignal)).isEqualTo(heldBy("b", five));

        agents.remove("c").close();
        assertThat(moved(afterSignal, settledOwners())).isEqualTo(heldBy("c", afterSignal));
    }

    @Test
    void joinSaysOnceThatZooKeeperIsDownAndStartsWhenItIsBack() {
        zooKeeper.suspend();
        Cli agent = Cli.start("join", "--group", "late", "--partitions", "1", "--connect", zooKeeper.address());
        agents.put("late", agent);
        await().atMost(Duration.ofMinutes(1)).until(() -> !agent.errors().isEmpty());
        zooKeeper.resume();
        agent.awaitOutput("(acquired)");
        assertThat(agent.errors())
                .filteredOn(line -> line.contains("cannot reach ZooKeeper"))
                .hasSize(1);
        assertThat(agent.errors()).noneMatch(line -> line.contains("Exception"));
    }

    private void join(String id) {
        agents.put(
                id,
                Cli.start(
                        Map.of("LEASEHOLD_CONNECT", zooKeeper.address()),
                        "join",
                        "--group",
                        "orders",
                        "--id",
                        id,
                        "--lease",
                        "4s"));
    }

    /** The owner of each partition, once the group is stable and the agents' own output says the same. */
    private List<String> settledOwners() {
        Cli.run(
                        "group",
                        "wait",
                        "orders",
                        "--agents",
                        "" + agents.size(),
                        "--timeout",
                        "2m",
                        "--connect",
                        zooKeeper.address())
                .succeeded();
        List<String> owners = new ArrayList<>();
        Map<String, Map<Integer, Long>> described = new TreeMap<>();
        for (JsonNode partition : Cli.run("group", "describe", "orders", "--json", "--connect", zooKeeper.address())
                .json()
                .get("partitions")) {
            owners.add(partition.get("owner").asText());
            described
                    .computeIfAbsent(partition.get("owner").asText(), id -> new TreeMap<>())
                    .put(
                            partition.get("partition").asInt(),
                            partition.get("fencingToken").asLong());
        }
        await().untilAsserted(() -> assertThat(Maps.transformValues(agents, JoinProcessesTest::holdings))
                .isEqualTo(described));
        return owners;
    }

    private static Map<Integer, Long> holdings(Cli agent) {
        Map<Integer, Long> tokens = new TreeMap<>();
        for (JsonNode event : agent.jsonLines()) {
            if (event.get("event").asText().equals("acquired")) {
                tokens.put(
                        event.get("partition").asInt(),
                        event.get("fencingToken").asLong());
            } else {
                tokens.remove(event.get("partition").asInt());
            }
        }
        return tokens;
    }

    private static List<Integer> moved(List<String> before, List<String> after) {
        return IntStream.range(0, before.size())
                .filter(p -> !before.get(p).equals(after.get(p)))
                .boxed()
                .toList();
    }

    private static List<Integer> heldBy(String id, List<String> owners) {
        return IntStream.range(0, owners.size())
                .filter(p -> owners.get(p).equals(id))
                .boxed()
                .toList();
    }
}
