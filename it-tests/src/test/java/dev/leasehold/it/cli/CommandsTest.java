package dev.leasehold.it.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.agent.Agent;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.it.support.Cli;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands, in this JVM. ZK in a command line stands for the test's own ZooKeeper. */
class CommandsTest {
    @AutoClose
    private static final EmbeddedZooKeeper ZOOKEEPER = EmbeddedZooKeeper.start();

    @BeforeAll
    static void createGroup() {
        run("group create orders --partitions 2 --connect ZK").succeeded();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            group list --connect 127.0.0.1:port                       | 1 | malformed ZooKeeper address "127.0.0.1:port"
            group list --connect ZK --root relative                   | 1 | malformed root "relative"
            group describe ordrs --connect ZK                         | 1 | group "ordrs" does not exist; groups here: orders
            group wait ordrs --connect ZK                             | 1 | group "ordrs" does not exist
            group delete ordrs --connect ZK                           | 1 | group "ordrs" does not exist
            join --group ordrs --connect ZK                           | 1 | group "ordrs" does not exist
            group create orders --partitions 2 --connect ZK           | 1 | already exists
            group create none --partitions 0 --connect ZK             | 1 | 1 to 100,000 partitions, not 0
            group create many --partitions 100001 --connect ZK        | 1 | 1 to 100,000 partitions, not 100001
            group create ../up --partitions 1 --connect ZK            | 1 | illegal group name "../up"
            join --group new --partitions 1 --id é --connect ZK       | 1 | illegal agent id "é"
            join --group new --partitions 1 --lease 1ms --connect ZK  | 1 | from 500 ms to 1 hour
            join --group new --partitions 1 --weight 0 --connect ZK   | 1 | a weight is from 1
            group wait orders --timeout 50ms --connect ZK             | 1 | gave up after 50ms: orders is EMPTY
            server --port 70000 --connect ZK                          | 1 | a port is from 0 to 65535
            server missing.yml --connect ZK                           | 1 | missing.yml
            join --group new --lease 10 --connect ZK                  | 2 | "10" is not a duration
            join --group new --strategy eager --connect ZK            | 2 | 'eager'
            group create new --partitions lots --connect ZK           | 2 | 'lots' is not an int
            group create new --connect ZK                             | 2 | --partitions
            group history orders --partition 2 --connect ZK           | 1 | has no partition "2"; it has 0-1
            --connect ZK group list                                   | 2 | options go after the command
            group describe orders --jsn --connect ZK                  | 2 | did you mean --json
            group lst                                                 | 2 | did you mean list
            """, quoteCharacter = '`')
    void badInputGetsOneClearLineAndChangesNothing(String line, int exitCode, String cause) {
        assertOneLine(run(line), exitCode, cause);
        assertThat(run("group list --json --connect ZK").json().findValuesAsText("name"))
                .containsExactly("orders");
    }

    @ParameterizedTest
    @ValueSource(strings = {"demo", "server --connect ZK"})
    void aPortInUseIsNamed(String command) throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertOneLine(
                    run(command + " --port " + taken.getLocalPort()),
                    1,
                    "port " + taken.getLocalPort() + ": address already in use");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            prot: 0                                                  | there is no key prot
            port: many                                               | port
            `port: [`                                                | not valid YAML
            {port: 0, bind: 0.0.0.0}                                 | refusing to listen on 0.0.0.0 without tokens
            {port: 0, tokens: [{name: a, role: read, secret: short}]} | at least 16
            {port: 0, tokens: [{name: a, secret: long-enough-to-be-one}]} | role
            {port: 0, tls: {keyStore: missing.p12, password: x}}     | cannot read the key store missing.p12
            """, quoteCharacter = '`')
    void aBadConfigurationGetsOneClearLine(String yaml, String cause, @TempDir Path folder) throws IOException {
        assertOneLine(
                run("server " + Files.writeString(folder.resolve("service.yml"), yaml) + " --connect ZK"), 1, cause);
    }

    @Test
    void anIdentityIsPrintedAsTextOrJson(@TempDir Path folder) throws IOException {
        String command =
                "identity --user viewer --password-file " + Files.writeString(folder.resolve("secret"), "s3cret\n");

        assertThat(List.of(
                        run(command).out().strip(),
                        run(command + " --json").json().get("identity").asText()))
                .containsOnly(ZooKeeperOptions.digestIdentity("viewer", "s3cret"));
    }

    @Test
    void anUnreachableZooKeeperGetsOneLineFromARealProcess() {
        try (EmbeddedZooKeeper down = EmbeddedZooKeeper.start()) {
            down.suspend();
            try (Cli cli = Cli.start("group", "list", "--connect", down.address())) {
                assertOneLine(cli.awaitExit(), 1, "cannot reach ZooKeeper at " + down.address());
            }
        }
    }

    @Test
    void usersTextStaysHarmlessAndUtf8InAnyLocale() {
        String position = "日本\u001b[2J\u009b\nnext";
        try (Agent agent = Agent.builder()
                .connect(ZooKeeperOptions.at(ZOOKEEPER.address()).withRoot("/text"))
                .group("text")
                .initialPartitions(1)
                .listener(lease -> {
                    lease.report(new WorkStatus(7, 2_500, true, "bell\u0007"));
                    lease.checkpoint(position).join();
                })
                .build()) {
            agent.start();
            String describe = "group describe text --root /text --connect " + ZOOKEEPER.address();
            await().atMost(Duration.ofMinutes(1))
                    .until(
                            () -> run(describe + " --json")
                                    .json()
                                    .at("/partitions/0/checkpoint")
                                    .asText(),
                            position::equals);

            try (Cli cli = Cli.start(Map.of("LC_ALL", "C"), describe.split(" "))) {
                assertThat(cli.awaitExit().succeeded().out())
                        .contains("日本\\u001b[2J\\u009b\\nnext", "bell\\u0007")
                        .containsPattern("LAG +BEHIND +STALLED +REASON +ERROR");
            }
            assertThat(run(describe + " --json").out()).doesNotContain("\u009b");
            assertThat(run("group describe orders --connect ZK").out())
                    .contains("CHECKPOINT")
                    .doesNotContain("LAG", "ERROR");
            assertOneLine(run("group delete text --root /text --connect ZK"), 1, "still has agents");
        }
        run("group delete text --root /text --connect ZK").succeeded();
        assertThat(run("group list --json --root /text --connect ZK").json()).isEmpty();
    }

    private static void assertOneLine(Cli.Result result, int exitCode, String cause) {
        assertThat(result.err().lines())
                .singleElement()
                .asString()
                .startsWith("leasehold: ")
                .contains(cause)
                .doesNotContain("Exception");
        assertThat(result.out()).isEmpty();
        assertThat(result.exitCode()).isEqualTo(exitCode);
    }

    private static Cli.Result run(String line) {
        return Cli.run(line.replace("ZK", ZOOKEEPER.address()).split(" "));
    }
}
