package dev.leasehold.agent;

import dev.leasehold.core.model.Profile;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.store.Store;
import dev.leasehold.core.strategy.LoadBalancingStrategy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the builder collected.
 *
 * @param initial the settings of the group if this agent has to create it; null if it must exist
 */
record AgentSpec(
        Store.Connector store,
        String group,
        @Nullable Settings initial,
        Profile profile,
        String address,
        Duration lease,
        Duration handoffTimeout,
        LoadBalancingStrategy strategy,
        Work.Factory work) {}
