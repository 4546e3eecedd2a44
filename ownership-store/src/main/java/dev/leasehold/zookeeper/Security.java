package dev.leasehold.zookeeper;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.common.X509Exception;
import org.apache.zookeeper.common.X509Util;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.auth.DigestAuthenticationProvider;
import org.jspecify.annotations.Nullable;

/**
 * How a client proves who it is, and whom it lets into the nodes that it creates. Immutable. It holds secrets, so it is
 * not a record, which would print them.
 */
final class Security {
    static final Security NONE = new Security(Map.of(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, "false"), null, List.of());

    static final String TRUST_STORE = "zookeeper.ssl.trustStore.location";
    private static final String KEY_STORE = "zookeeper.ssl.keyStore.location";

    /** The shape of a digest's hash keeps a password that is given in its place out of the nodes. */
    private static final Pattern IDENTITY =
            Pattern.compile("digest:[^:]+:[A-Za-z0-9+/]{27,}={0,2}|(?!digest:|auth:|world:)\\w+:.+|world:anyone");

    private final Map<String, String> settings;
    /** {@code user:password}. */
    private final @Nullable String digest;

    private final List<ACL> grants;

    private Security(Map<String, String> settings, @Nullable String digest, List<ACL> grants) {
        this.settings = settings;
        this.digest = digest;
        this.grants = grants;
    }

    static String digestIdentity(String user, String password) {
        return "digest:" + hash(digest(user, password));
    }

    Security withDigest(String user, String password) {
        return new Security(settings, digest(user, password), grants);
    }

    /** Checks first, because ZooKeeper's client would log the mistake and carry on unauthenticated. */
    Security withSasl(String section) {
        AppConfigurationEntry[] modules;
        try {
            modules = Configuration.getConfiguration().getAppConfigurationEntry(section);
        } catch (SecurityException e) {
            // The parser's message quotes the text around a mistake, which may be a password.
            throw new IllegalArgumentException(
                    "the JAAS configuration is missing or malformed; check -Djava.security.auth.login.config");
        }
        checkArgument(
                modules != null,
                "the JAAS configuration has no section \"%s\"; name its file in -Djava.security.auth.login.config",
                section);
        checkArgument(
                !X509Util.getFipsMode(clientConfig())
                        || Arrays.stream(modules)
                                .noneMatch(module -> module.getLoginModuleName().endsWith(".DigestLoginModule")),
                "JAAS section \"%s\" needs DIGEST-MD5, which ZooKeeper's FIPS mode forbids; use Kerberos, or run the"
                        + " servers and this JVM with -Dzookeeper.fips-mode=false",
                section);
        return with(
                Map.of(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, "true", ZKClientConfig.LOGIN_CONTEXT_NAME_KEY, section));
    }

    Security withTls() {
        return with(Map.of(
                ZKClientConfig.SECURE_CLIENT,
                "true",
                ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET,
                "org.apache.zookeeper.ClientCnxnSocketNetty"));
    }

    Security withTrustStore(Path file, String password) {
        try {
            checkArgument(
                    X509Util.loadTrustStore(readable("trust", file), password, null)
                                    .size()
                            > 0,
                    "the trust store %s shows no certificate; check the file and its password",
                    file);
        } catch (IOException | GeneralSecurityException e) {
            throw unusable("trust", file, e);
        }
        return withTls().with(Map.of(TRUST_STORE, file.toString(), "zookeeper.ssl.trustStore.password", password));
    }

    Security withKeyStore(Path file, String password) {
        try {
            X509Util.createKeyManager(readable("key", file), password, null);
        } catch (X509Exception e) {
            throw unusable("key", file, e);
        }
        return withTls().with(Map.of(KEY_STORE, file.toString(), "zookeeper.ssl.keyStore.password", password));
    }

    Security granting(int permissions, List<String> identities) {
        checkArgument(
                identities.isEmpty() || hasCredentials(),
                "readers and writers need credentials, without which every node is open to all; set those first");
        ImmutableList.Builder<ACL> all = ImmutableList.<ACL>builder().addAll(grants);
        for (String identity : identities) {
            // Never quoted, since the likeliest mistake is a password in place of its hash.
            checkArgument(
                    IDENTITY.matcher(identity).matches(),
                    "an identity is digest:USER:HASH (the hash, never the password), sasl:NAME, x509:SUBJECT,"
                            + " ip:ADDRESS or world:anyone");
            int colon = identity.indexOf(':');
            all.add(new ACL(permissions, new Id(identity.substring(0, colon), identity.substring(colon + 1))));
        }
        return new Security(settings, digest, all.build());
    }

    /** ZooKeeper's own system properties, overridden by these settings. */
    ZKClientConfig clientConfig() {
        ZKClientConfig config = new ZKClientConfig();
        settings.forEach(config::setProperty);
        return config;
    }

    boolean usesTls() {
        return settings.containsKey(ZKClientConfig.SECURE_CLIENT) || Boolean.getBoolean(ZKClientConfig.SECURE_CLIENT);
    }

    /** Call it before the handle's first request. */
    void authenticate(ZooKeeper handle) {
        if (digest != null) {
            handle.addAuthInfo("digest", digest.getBytes(UTF_8));
        }
    }

    /** The access list of a new node. */
    List<ACL> acl() {
        if (!hasCredentials()) {
            return ZooDefs.Ids.OPEN_ACL_UNSAFE;
        }
        // Not an immutable list, which fails when ZooKeeper asks whether it contains null.
        List<ACL> acl = new ArrayList<>(grants);
        // AUTH_IDS stands for all that the creator has proved. Beside a password, a certificate only opens the port,
        // and may well be shared with a reader.
        Id creator = digest != null && usesTls() ? new Id("digest", hash(digest)) : ZooDefs.Ids.AUTH_IDS;
        acl.add(new ACL(ZooDefs.Perms.ALL, creator));
        return acl;
    }

    /** Who the client claims to be, without any secret. */
    @Override
    public String toString() {
        if (digest != null) {
            return "digest user \"" + digest.substring(0, digest.indexOf(':')) + "\"";
        } else if (settings.containsKey(ZKClientConfig.LOGIN_CONTEXT_NAME_KEY)) {
            return "the login in JAAS section \"" + settings.get(ZKClientConfig.LOGIN_CONTEXT_NAME_KEY) + "\"";
        }
        return hasCredentials() ? "the certificate in " + settings.get(KEY_STORE) : "a client without credentials";
    }

    private boolean hasCredentials() {
        return digest != null
                || settings.containsKey(ZKClientConfig.LOGIN_CONTEXT_NAME_KEY)
                || settings.containsKey(KEY_STORE);
    }

    private Security with(Map<String, String> more) {
        return new Security(
                ImmutableMap.<String, String>builder()
                        .putAll(settings)
                        .putAll(more)
                        .buildKeepingLast(),
                digest,
                grants);
    }

    private static String digest(String user, String password) {
        checkArgument(
                !user.isEmpty() && !user.contains(":"),
                "a digest user's name is not empty and has no colon; give the password separately");
        checkArgument(!password.isEmpty(), "digest user \"%s\" has no password", user);
        return user + ":" + password;
    }

    private static String hash(String digest) {
        try {
            return DigestAuthenticationProvider.generateDigest(digest);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String readable(String kind, Path file) {
        checkArgument(Files.isReadable(file), "the %s store %s does not exist or cannot be read", kind, file);
        return file.toString();
    }

    private static IllegalArgumentException unusable(String kind, Path file, Exception error) {
        Throwable cause = error instanceof X509Exception && error.getCause() != null ? error.getCause() : error;
        return new IllegalArgumentException(
                "cannot open the " + kind + " store " + file + ": "
                        + requireNonNullElse(cause.getMessage(), "it is damaged or cut short"),
                error);
    }
}
