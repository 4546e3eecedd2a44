package dev.leasehold.it.scaling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupState;
import dev.leasehold.agent.Agent;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.events.Router;
import dev.leasehold.it.support.Http;
import dev.leasehold.it.support.Programs;
import dev.leasehold.it.support.RedisServer;
import dev.leasehold.service.Service;
import dev.leasehold.service.ServiceConfig;
import dev.leasehold.service.scaling.ScalingConfig;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AutoscalingTest {
    private static final String PATH = "/api/v1/groups/jobs/scaling";

    /** Takes a folder and an agent's command line, and keeps as many of three agents running as are desired. */
    private static final String FLEET = """
            cd "$0"; echo $LEASEHOLD_DESIRED_AGENTS >> asked
            for n in 1 2 3; do
                if [ $n -le {agents} ]; then
                    [ -e $n.pid ] || { "$@" agent-$n > $n.log 2>&1 & echo $! > $n.pid; }
                elif [ -e $n.pid ]; then
                    kill $(cat $n.pid); rm $n.pid
                fi
            done
            """;

    @AutoClose
    private final EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();

    @AutoClose
    private final Admin admin = Admin.connect(zooKeeper.address());

    private final ScalingConfig policy = new ScalingConfig();

    @TempDir
    Path folder;

    @BeforeEach
    void createGroup() {
        admin.createGroup("jobs", 8);
        policy.interval = io.dropwizard.util.Duration.milliseconds(100);
        policy.coolDown = io.dropwizard.util.Duration.milliseconds(500);
        policy.lagPerAgent = 50;
    }

    @AfterEach
    void stopAgentsThatWereLeft() throws IOException {
        for (int agent = 1; agent <= 3; agent++) {
            Path pid = folder.resolve(agent + ".pid");
            if (Files.exists(pid)) {
                ProcessHandle.of(Long.parseLong(Files.readString(pid).strip()))
                        .ifPresent(ProcessHandle::destroyForcibly);
            }
        }
    }

    @Test
    void aBurstStartsAgentProcessesThatDrainItAndAreStoppedAgainByOneOfTwoInstances() throws Exception {
        String redis = RedisServer.shared().uri();
        policy.minAgents = 0;
        policy.maxAgents = 3;
        policy.step = 2;
        policy.source = redis;
        policy.stream = "jobs";
        policy.command = new ArrayList<>(List.of("sh", "-c", FLEET, folder.toString()));
        policy.command.addAll(Programs.java(
                Programs.smallJvm(96),
                SlowConsumer.class,
                zooKeeper.address(),
                redis,
                "jobs",
                String.valueOf(ProcessHandle.current().pid())));
        try (Source source = Sources.open(redis, "jobs");
                Service first = service();
                Service second = service()) {
            source.create(8);
            eventually(() -> assertThat(asked()).containsExactly(0));

            new Router(source)
                    .send(IntStream.range(0, 800)
                            .mapToObj(i -> NewEvent.of(null, "job " + i))
                            .toList());

            eventually(() -> {
                assertThat(asked()).hasSizeGreaterThan(1).endsWith(0);
                assertThat(admin.describe("jobs").state()).isEqualTo(GroupState.EMPTY);
                for (Service service : List.of(first, second)) {
                    JsonNode answer = new Http(service.uri()).get(PATH).json();
                    assertThat(List.of(
                                    answer.get("desiredAgents").toString(),
                                    answer.get("totalLag").toString()))
                            .containsOnly("0");
                }
            });
        }

        List<Integer> asked = asked();
        System.out.println("The command was asked for " + asked);
        assertThat(asked).contains(3).doesNotContainSequence(3, 3);
        assertThat(asked.subList(0, asked.indexOf(3) + 1)).isSorted().doesNotHaveDuplicates();
        assertThat(Lists.reverse(asked.subList(asked.indexOf(3), asked.size())))
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(admin.describe("jobs").partitions())
                .allMatch(partition -> partition.checkpoint().startsWith("100@"));
    }

    @Test
    void whatIsUnknownOrStaleIsNeverAnsweredAsZero() throws Exception {
        try (RedisServer redis = new RedisServer();
                Source source = Sources.open(redis.uri(), "jobs")) {
            source.create(8);
            new Router(source).send("key", "value");
            admin.createGroup("other", 1);
            policy.source = redis.uri();
            policy.stream = "jobs";
            try (Service service = service()) {
                Http http = new Http(service.uri());
                eventually(
                        () -> assertThat(http.get(PATH).json().get("totalLag").asLong())
                                .isEqualTo(1));
                assertThat(http.get("/api/v1/groups/other/scaling").problem(503))
                        .contains("no agent reports the lag");
                assertThat(http.get("/api/v1/groups/absent/scaling").problem(404))
                        .contains("does not exist");

                redis.stop();
                eventually(() -> assertThat(http.get(PATH).problem(503)).contains("is unknown"));
                redis.start();
                eventually(
                        () -> assertThat(http.get(PATH).json().get("totalLag").asLong())
                                .isEqualTo(1));

                zooKeeper.suspend();
                eventually(() -> assertThat(http.get(PATH).problem(503)).contains("ZooKeeper"));
            }
        }
    }

    @Test
    void lagThatMoreAgentsCannotHelpIsReportedAndAsksForNone() throws Exception {
        policy.lagPerAgent = 1_000;
        try (Service service = service();
                Agent agent = Agent.builder()
                        .connect(zooKeeper.address())
                        .group("jobs")
                        .listener(lease -> lease.report(new WorkStatus(5_000, -1, lease.partition() >= 2, null)))
                        .build()) {
            agent.start();
            Http http = new Http(service.uri());

            eventually(() -> assertThat(http.get(PATH).body()).contains("\"desiredAgents\":2,\"totalLag\":40000"));
            await().during(Duration.ofSeconds(1))
                    .until(() -> http.get(PATH).json().get("desiredAgents").asInt() == 2);
        }
    }

    @Test
    void eventsThatWaitAfterAResizeCountAsLagAndAskForNoMoreAgentsThanCanWork() throws Exception {
        policy.source = RedisServer.shared().uri();
        policy.stream = "resized-jobs";
        policy.lagPerAgent = 1;
        policy.partitionsPerAgent = 1;
        try (Source source = Sources.open(policy.source, policy.stream)) {
            source.create(8);
            source.resize(2);
            new Router(source).send(Collections.nCopies(600, NewEvent.of(null, "job")));
            try (Service service = service()) {
                Http http = new Http(service.uri());
                eventually(() -> assertThat(http.get(PATH).body()).contains("\"desiredAgents\":2,\"totalLag\":600"));
            }
        }
    }

    @Test
    void aSealedGroupIsShownAndNoLongerScaled() throws Exception {
        policy.lagPerAgent = 0;
        admin.group("jobs").sealAndExport("tester");
        try (Service service = service()) {
            Http http = new Http(service.uri());

            eventually(() -> assertThat(http.get(PATH).problem(503)).contains("was sealed"));
            assertThat(http.get("/api/v1/groups/jobs")
                            .json()
                            .at("/settings/sealed")
                            .asBoolean())
                    .isTrue();
        }
    }

    @Test
    void anIllegalPolicyStopsTheServiceFromStarting() {
        policy.source = "ftp://example";

        assertThatThrownBy(this::service).hasMessageContaining("scaling of group \"jobs\": a source URI begins with");
    }

    private Service service() throws IOException {
        ServiceConfig config = new ServiceConfig();
        config.port = 0;
        config.scaling = Map.of("jobs", policy);
        return Service.start(config, ZooKeeperOptions.at(zooKeeper.address()));
    }

    private List<Integer> asked() throws IOException {
        return Files.readAllLines(folder.resolve("asked")).stream()
                .map(Integer::valueOf)
                .toList();
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofMinutes(2)).ignoreExceptions().untilAsserted(assertion);
    }
}
