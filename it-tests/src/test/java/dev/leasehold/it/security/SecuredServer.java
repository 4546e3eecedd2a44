package dev.leasehold.it.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.it.support.Programs;
import dev.leasehold.it.support.ZooKeeperServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/**
 * A server with a plain port and a TLS port. Its certificate names 127.0.0.1, and it accepts the client certificates
 * {@code app} and {@code viewer}. Each party has NAME.p12 with its key, and NAME.pem with its certificate.
 */
final class SecuredServer implements AutoCloseable {
    static final String STORE_PASSWORD = "store-s3cret";

    private final Path folder;
    private final int securePort = Programs.freePort();
    private final ZooKeeperServer server;

    SecuredServer(Path folder) throws IOException {
        this.folder = folder;
        Stream.of("server", "app", "viewer").parallel().forEach(this::generate);
        Path clients = Files.writeString(
                folder.resolve("clients.pem"),
                Files.readString(certificate("app")) + Files.readString(certificate("viewer")));
        server = ZooKeeperServer.standalone(
                List.of(
                        "secureClientPortAddress=127.0.0.1",
                        "secureClientPort=" + securePort,
                        "serverCnxnFactory=org.apache.zookeeper.server.NettyServerCnxnFactory",
                        "ssl.keyStore.location=" + keys("server"),
                        "ssl.keyStore.password=" + STORE_PASSWORD,
                        "ssl.trustStore.location=" + clients),
                List.of());
    }

    String plainAddress() {
        return server.address();
    }

    String secureAddress() {
        return "127.0.0.1:" + securePort;
    }

    Path keys(String name) {
        return folder.resolve(name + ".p12");
    }

    Path certificate(String name) {
        return folder.resolve(name + ".pem");
    }

    @Override
    public void close() {
        server.close();
    }

    private void generate(String name) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-genkeypair"));
        Programs.smallJvm(64).forEach(option -> command.add("-J" + option));
        command.addAll(List.of("-keyalg", "EC", "-alias", name, "-dname", "CN=" + name, "-ext", "san=ip:127.0.0.1"));
        command.addAll(List.of("-keystore", keys(name).toString(), "-storepass", STORE_PASSWORD));
        try {
            assertThat(new ProcessBuilder(command).start().onExit().join().exitValue())
                    .isZero();
            byte[] encoded = KeyStore.getInstance(keys(name).toFile(), STORE_PASSWORD.toCharArray())
                    .getCertificate(name)
                    .getEncoded();
            Files.writeString(
                    certificate(name),
                    "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(encoded)
                            + "\n-----END CERTIFICATE-----\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
