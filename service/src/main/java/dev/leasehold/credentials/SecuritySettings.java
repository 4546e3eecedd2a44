package dev.leasehold.credentials;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What options or a YAML file say about getting into ZooKeeper. It holds no secret, only the names of files that do. */
public record SecuritySettings(
        @Nullable String user,
        @Nullable String passwordFile,
        @Nullable String sasl,
        @Nullable Boolean tls,
        @Nullable String trustStore,
        @Nullable String trustStorePasswordFile,
        @Nullable String keyStore,
        @Nullable String keyStorePasswordFile,
        @Nullable List<String> readers,
        @Nullable List<String> writers) {

    public static final SecuritySettings NONE =
            new SecuritySettings(null, null, null, null, null, null, null, null, null, null);

    /** Those that are set, as the environment would give them. */
    Map<String, String> asVariables() {
        Map<String, String> variables = new HashMap<>();
        put(variables, "USER", user);
        put(variables, "PASSWORD_FILE", passwordFile);
        put(variables, "SASL", sasl);
        put(variables, "TLS", Objects.toString(tls, null));
        put(variables, "TRUST_STORE", trustStore);
        put(variables, "TRUST_STORE_PASSWORD_FILE", trustStorePasswordFile);
        put(variables, "KEY_STORE", keyStore);
        put(variables, "KEY_STORE_PASSWORD_FILE", keyStorePasswordFile);
        put(variables, "READERS", readers == null ? null : String.join(Credentials.SEPARATOR, readers));
        put(variables, "WRITERS", writers == null ? null : String.join(Credentials.SEPARATOR, writers));
        return variables;
    }

    private static void put(Map<String, String> variables, String name, @Nullable String value) {
        if (value != null) {
            variables.put(Credentials.PREFIX + name, value);
        }
    }
}
