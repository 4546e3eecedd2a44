package dev.leasehold.cli;

import dev.leasehold.credentials.Credentials;
import dev.leasehold.credentials.SecuritySettings;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for a secured ZooKeeper. None takes a secret, since other users of a host can read its command lines. */
final class SecurityOptions {
    static final String HEADING = "%nA secured ZooKeeper (docs/security.md lists the matching variables):%n";

    @Option(names = "--user", paramLabel = "NAME", description = "A digest user. Its password is LEASEHOLD_PASSWORD.")
    @Nullable
    String user;

    @Option(names = "--password-file", paramLabel = "FILE", description = "Holds that password instead.")
    @Nullable
    Path passwordFile;

    @Option(names = "--sasl", paramLabel = "SECTION", description = "Log in as this section of the JAAS file says.")
    @Nullable
    String sasl;

    @Option(names = "--tls", description = "Use TLS. Either store implies it.")
    @Nullable
    Boolean tls;

    @Option(names = "--trust-store", paramLabel = "FILE", description = "The certificates to trust.")
    @Nullable
    Path trustStore;

    @Option(names = "--key-store", paramLabel = "FILE", description = "The client's key and certificate.")
    @Nullable
    Path keyStore;

    @Option(names = "--reader", paramLabel = "IDENTITY", description = "May read the nodes that this creates.")
    @Nullable
    List<String> readers;

    @Option(names = "--writer", paramLabel = "IDENTITY", description = "May also change them.")
    @Nullable
    List<String> writers;

    /** These options, then the environment, then the file. */
    Credentials over(SecuritySettings file) {
        return new Credentials(
                new SecuritySettings(
                        user,
                        name(passwordFile),
                        sasl,
                        tls,
                        name(trustStore),
                        null,
                        name(keyStore),
                        null,
                        readers,
                        writers),
                System.getenv(),
                file);
    }

    private static @Nullable String name(@Nullable Path file) {
        return file == null ? null : file.toString();
    }
}
