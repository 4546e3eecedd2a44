package dev.leasehold.service.scaling;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupDescription;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Evaluates the configured groups on a timer, and any other group when someone asks. Thread-safe. */
public final class Autoscaler implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Autoscaler.class);

    private final Function<String, GroupDescription> descriptions;
    private final Map<String, GroupScaler> configured = new HashMap<>();
    private final Map<String, CommandRunner> runners = new HashMap<>();
    private final LoadingCache<String, GroupScaler> others;
    private final ScheduledExecutorService timer;

    /**
     * Checks the configuration, and starts nothing yet.
     *
     * @param descriptions describes a group from memory, and throws where that would be stale
     * @throws IllegalArgumentException if the configuration is illegal
     */
    public Autoscaler(
            Map<String, ScalingConfig> configs, Admin admin, Function<String, GroupDescription> descriptions) {
        this.descriptions = descriptions;
        configs.forEach((name, config) -> {
            try {
                configured.put(name, scaler(name, config, admin));
                if (!config.command.isEmpty()) {
                    runners.put(
                            name,
                            new CommandRunner(
                                    name,
                                    admin.group(name),
                                    config.command,
                                    config.commandTimeout.toJavaDuration(),
                                    System::nanoTime));
                }
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("scaling of group \"" + name + "\": " + e.getMessage(), e);
            }
        });
        others = CacheBuilder.newBuilder()
                .expireAfterAccess(Duration.ofMinutes(10))
                .build(CacheLoader.from(name -> scaler(name, new ScalingConfig(), admin)));
        // A thread for each task, so that one slow source or command holds up no other.
        timer = Executors.newScheduledThreadPool(
                configured.size() + runners.size(),
                new ThreadFactoryBuilder()
                        .setNameFormat("leasehold-scaling-%d")
                        .setDaemon(true)
                        .build());
    }

    public void start() {
        configured.forEach((name, scaler) -> {
            repeat(name, scaler::evaluate, scaler.interval);
            CommandRunner runner = runners.get(name);
            if (runner != null) {
                repeat(
                        name,
                        () -> {
                            if (scaler.hasDecided()) {
                                runner.advance();
                            }
                        },
                        scaler.interval);
            }
        });
    }

    /** Throws if the group does not exist, or what is known of it is stale. */
    public Scaling of(String group) {
        String name = descriptions.apply(group).name();
        GroupScaler scaler = configured.get(name);
        if (scaler == null) {
            scaler = others.getUnchecked(name);
            scaler.refresh();
        }
        return scaler.answer();
    }

    @Override
    public void close() {
        timer.shutdownNow();
        // Long enough for a running command's claim to be given back, if ZooKeeper answers.
        var unused = Uninterruptibles.awaitTerminationUninterruptibly(timer, Duration.ofSeconds(2));
        configured.values().forEach(GroupScaler::close);
    }

    private GroupScaler scaler(String name, ScalingConfig config, Admin admin) {
        return new GroupScaler(name, config, admin, () -> descriptions.apply(name), InstantSource.system());
    }

    private void repeat(String group, Runnable task, Duration interval) {
        AtomicBoolean failing = new AtomicBoolean();
        var unused = timer.scheduleWithFixedDelay(
                () -> {
                    try {
                        task.run();
                        failing.set(false);
                    } catch (RuntimeException e) {
                        if (!failing.getAndSet(true) && !timer.isShutdown()) {
                            LOG.warn("Cannot scale group {}, and will keep trying", group, e);
                        }
                    }
                },
                0,
                interval.toMillis(),
                TimeUnit.MILLISECONDS);
    }
}
