package dev.leasehold.service;

import dev.leasehold.credentials.SecuritySettings;
import dev.leasehold.service.access.Token;
import dev.leasehold.service.scaling.ScalingConfig;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The service's settings, as in its YAML file. Dropwizard's own {@code server} section is left out on purpose: its
 * defaults listen on every interface and open an admin port.
 */
public final class ServiceConfig {
    /** The ZooKeeper ensemble. */
    public @Nullable String connect;

    public @Nullable String root;

    /** How to get into a secured ensemble. */
    @NotNull
    public SecuritySettings security = SecuritySettings.NONE;

    @NotNull
    public String bind = "127.0.0.1";

    /** 0 takes any free port. */
    public int port = 8080;

    @NotNull
    public List<@NotNull @Valid Token> tokens = List.of();

    @Valid
    public @Nullable Tls tls;

    /** How many event streams and waits may be open at once. */
    @Min(1)
    @Max(800)
    public int maxStreams = 200;

    /** The autoscaling policies, by group. */
    @NotNull
    public Map<String, @NotNull @Valid ScalingConfig> scaling = Map.of();

    /** A key store, PKCS12 or JKS, with the service's certificate. */
    public record Tls(@NotNull String keyStore, @NotNull String password) {
        @Override
        public String toString() {
            return keyStore;
        }
    }

    /**
     * Reads the file, in whose values {@code ${NAME}} stands for an environment variable.
     *
     * @throws IllegalArgumentException naming the line or the key of a mistake
     */
    public static ServiceConfig read(Path file) throws IOException {
        return ConfigFile.read(file, System.getenv());
    }
}
