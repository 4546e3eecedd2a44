package dev.leasehold.credentials;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The security settings in force. A method throws {@link IllegalArgumentException} if they cannot work. */
public final class Credentials {
    static final String PREFIX = "LEASEHOLD_";
    /** Between identities. Not a comma, which the subjects of certificates hold. */
    static final String SEPARATOR = ";";

    private final Map<String, String> variables;

    /** Options win over the environment, and that over the file. */
    public Credentials(SecuritySettings options, Map<String, String> environment, SecuritySettings file) {
        variables = new HashMap<>(file.asVariables());
        variables.putAll(Maps.filterValues(environment, value -> !value.isEmpty()));
        variables.putAll(options.asVariables());
    }

    public ZooKeeperOptions applyTo(ZooKeeperOptions plain) {
        ZooKeeperOptions options = plain;
        // A password without a user is refused, since ignoring it would create open nodes.
        if (has("USER") || has("PASSWORD") || has("PASSWORD_FILE")) {
            options = options.withDigest(user(), password());
        }
        if (has("SASL")) {
            options = options.withSasl(get("SASL"));
        }
        if (has("TLS") && !get("TLS").equalsIgnoreCase("false")) {
            checkArgument(get("TLS").equalsIgnoreCase("true"), "LEASEHOLD_TLS is true or false, not %s", get("TLS"));
            options = options.withTls();
        }
        if (has("TRUST_STORE")) {
            options = options.withTrustStore(Path.of(get("TRUST_STORE")), secret("TRUST_STORE_PASSWORD"));
        }
        if (has("KEY_STORE")) {
            options = options.withKeyStore(Path.of(get("KEY_STORE")), secret("KEY_STORE_PASSWORD"));
        }
        return options.withReaders(identities("READERS")).withWriters(identities("WRITERS"));
    }

    /** The identity by which others name the digest user as a reader or writer. */
    public String digestIdentity() {
        return ZooKeeperOptions.digestIdentity(user(), password());
    }

    private String user() {
        checkArgument(has("USER"), "digest authentication needs a user; set --user or LEASEHOLD_USER");
        return get("USER");
    }

    private String password() {
        String password = secret("PASSWORD");
        checkArgument(
                !password.isEmpty(),
                "digest authentication needs a password; set LEASEHOLD_PASSWORD or --password-file");
        return password;
    }

    private String[] identities(String name) {
        return Splitter.on(SEPARATOR)
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(get(name))
                .toArray(String[]::new);
    }

    private String secret(String name) {
        if (!has(name + "_FILE")) {
            return get(name);
        }
        try {
            // What editors add around a line is no part of the secret.
            return CharMatcher.anyOf("\uFEFF\r\n").trimFrom(Files.readString(Path.of(get(name + "_FILE"))));
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "the password file " + get(name + "_FILE") + " is missing, closed to this user, or not UTF-8", e);
        }
    }

    private boolean has(String name) {
        return variables.containsKey(PREFIX + name);
    }

    private String get(String name) {
        return variables.getOrDefault(PREFIX + name, "");
    }
}
