package dev.leasehold.it.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.it.support.Application;
import dev.leasehold.it.support.Cli;
import dev.leasehold.it.support.Programs;
import dev.leasehold.it.support.ZooKeeperServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** JAAS and Kerberos settings hold for a whole JVM, so the clients here are command lines in processes of their own. */
class SaslTest {
    private static final List<String> SASL =
            List.of("authProvider.1=org.apache.zookeeper.server.auth.SASLAuthenticationProvider");

    @TempDir
    Path folder;

    private final List<String> jvm = new ArrayList<>();

    @Test
    void kerberosWorksInTheDefaultFipsMode() throws Exception {
        SimpleKdcServer kdc = startKdc();
        try {
            useJaas(kerberos(kdc, "Server", "zookeeper/localhost") + kerberos(kdc, "Client", "app"));
            jvm.add("-Dzookeeper.server.principal=zookeeper/localhost@LEASEHOLD.TEST");
            try (ZooKeeperServer server = ZooKeeperServer.standalone(SASL, jvm)) {
                assertAgentWorksInAClosedGroup(server);
                if (Application.isKnown()) {
                    Visitor.visit(jvm, server.address(), "/leasehold");
                }

                kdc.deletePrincipal("app");
                assertRefused(server, "Client", "authentication as the login in JAAS section \"Client\" failed");
            }
        } finally {
            kdc.stop();
        }
    }

    @Test
    void digestMd5WorksOnlyWithFipsModeOff() throws IOException {
        useJaas("""
                Server { org.apache.zookeeper.server.auth.DigestLoginModule required user_app="s3cret"; };
                Client { org.apache.zookeeper.server.auth.DigestLoginModule required username=app password="s3cret"; };
                Wrong { org.apache.zookeeper.server.auth.DigestLoginModule required username=app password="s3cret2"; };
                """);
        jvm.add("-Dzookeeper.fips-mode=false");
        try (ZooKeeperServer server = ZooKeeperServer.standalone(SASL, jvm)) {
            assertAgentWorksInAClosedGroup(server);
            assertRefused(server, "Wrong", "authentication as the login in JAAS section \"Wrong\" failed");

            jvm.remove("-Dzookeeper.fips-mode=false");
            assertRefused(server, "Client", "FIPS mode forbids");
        }
    }

    private void assertAgentWorksInAClosedGroup(ZooKeeperServer server) {
        try (Cli agent = start(server, "join", "--group", "orders", "--partitions", "1", "--sasl", "Client")) {
            agent.awaitOutput("(acquired)");

            assertThat(Cli.run("group", "describe", "orders", "--connect", server.address())
                            .err())
                    .contains("denied access");
            assertThat(agent.terminate().toString()).contains("released").doesNotContain("s3cret");
        }
    }

    private void assertRefused(ZooKeeperServer server, String section, String message) {
        try (Cli list = start(server, "group", "list", "--sasl", section)) {
            Cli.Result result = list.awaitExit();
            assertThat(result.exitCode()).isOne();
            assertThat(result.err()).hasLineCount(1).contains(message).doesNotContain("s3cret");
        }
    }

    private Cli start(ZooKeeperServer server, String... arguments) {
        List<String> options = new ArrayList<>(Programs.smallJvm(128));
        options.addAll(jvm);
        return Cli.start(options, Map.of("LEASEHOLD_CONNECT", server.address()), arguments);
    }

    private void useJaas(String sections) throws IOException {
        jvm.add("-Djava.security.auth.login.config=" + Files.writeString(folder.resolve("jaas.conf"), sections));
    }

    private String kerberos(SimpleKdcServer kdc, String section, String principal) throws Exception {
        Path keyTab = folder.resolve(section + ".keytab");
        kdc.createAndExportPrincipals(keyTab.toFile(), principal);
        return """
                %s { com.sun.security.auth.module.Krb5LoginModule required
                  useKeyTab=true storeKey=true doNotPrompt=true keyTab="%s" principal="%s"; };
                """.formatted(section, keyTab, principal);
    }

    private SimpleKdcServer startKdc() throws Exception {
        int port = Programs.freePort();
        SimpleKdcServer kdc = new SimpleKdcServer();
        kdc.setWorkDir(Files.createDirectory(folder.resolve("kdc")).toFile());
        kdc.setKdcRealm("LEASEHOLD.TEST");
        kdc.setKdcHost("127.0.0.1");
        kdc.setAllowUdp(false);
        kdc.setKdcTcpPort(port);
        kdc.init();
        kdc.start();
        jvm.add("-Djava.security.krb5.conf=" + Files.writeString(folder.resolve("krb5.conf"), """
                [libdefaults]
                default_realm = LEASEHOLD.TEST
                udp_preference_limit = 1
                dns_lookup_kdc = false
                dns_canonicalize_hostname = false
                [realms]
                LEASEHOLD.TEST = {
                  kdc = 127.0.0.1:%d
                }
                """.formatted(port)));
        return kdc;
    }
}
