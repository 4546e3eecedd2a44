package dev.leasehold.bench.contender;

import com.azure.messaging.eventhubs.LoadBalancingStrategy;
import dev.leasehold.bench.suite.Options;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** A system at certain settings, which docs/benchmarks.md lists. */
public enum Contender {
    LEASEHOLD(Product.LEASEHOLD, 0),
    LEASEHOLD_1S(Product.LEASEHOLD, 0),
    LEASEHOLD_BALANCED(Product.LEASEHOLD, 100),
    LEASEHOLD_ENSEMBLE(Product.LEASEHOLD, 0),
    KAFKA_CLASSIC_10MS(Product.KAFKA, 10),
    KAFKA_EAGER_10MS(Product.KAFKA, 10),
    KAFKA_CONSUMER_10MS(Product.KAFKA, 10),
    KAFKA_CLASSIC_100MS(Product.KAFKA, 100),
    KAFKA_CONSUMER_100MS(Product.KAFKA, 100),
    KAFKA_CLASSIC(Product.KAFKA, 3_000),
    KAFKA_CONSUMER(Product.KAFKA, 5_000),
    HELIX(Product.HELIX, 0),
    HELIX_BATCH(Product.HELIX, 0),
    AZURE_GREEDY_100MS(Product.AZURE, 100),
    AZURE_BALANCED_100MS(Product.AZURE, 100),
    AZURE(Product.AZURE, 30_000);

    /** The failure timeout of a tuned system in a crash. */
    public static final Duration SHORT_TIMEOUT = Duration.ofSeconds(1);

    public enum Product {
        LEASEHOLD,
        KAFKA,
        HELIX,
        AZURE
    }

    private final Product product;
    private final Duration period;

    Contender(Product product, int periodMillis) {
        this.product = product;
        this.period = Duration.ofMillis(periodMillis);
    }

    public static Contender labelled(String label) {
        return Options.choose("system", label, List.of(values()), Contender::label);
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public Product product() {
        return product;
    }

    /** The heartbeat or cycle that a rebalance waits for; zero if the system is told of changes at once. */
    public Duration period() {
        return period;
    }

    public Cluster start() throws Exception {
        return switch (this) {
            case LEASEHOLD -> LeaseholdCluster.atDefaults();
            case LEASEHOLD_1S -> LeaseholdCluster.withShortLease();
            case LEASEHOLD_BALANCED -> LeaseholdCluster.balanced(period);
            case LEASEHOLD_ENSEMBLE -> LeaseholdCluster.onEnsemble(Duration.ofMillis(2));
            case KAFKA_CLASSIC_10MS, KAFKA_CLASSIC_100MS -> new KafkaCluster(KafkaSettings.cooperative(period));
            case KAFKA_EAGER_10MS -> new KafkaCluster(KafkaSettings.eager(period));
            case KAFKA_CONSUMER_10MS, KAFKA_CONSUMER_100MS -> new KafkaCluster(KafkaSettings.brokerAssigned(period));
            case KAFKA_CLASSIC -> new KafkaCluster(KafkaSettings.defaults("classic"));
            case KAFKA_CONSUMER -> new KafkaCluster(KafkaSettings.defaults("consumer"));
            case HELIX -> new HelixCluster(/* tuned= */ false);
            case HELIX_BATCH -> new HelixCluster(/* tuned= */ true);
            case AZURE_GREEDY_100MS -> new AzureCluster(LoadBalancingStrategy.GREEDY, period, SHORT_TIMEOUT);
            case AZURE_BALANCED_100MS -> new AzureCluster(LoadBalancingStrategy.BALANCED, period, SHORT_TIMEOUT);
            case AZURE -> new AzureCluster(LoadBalancingStrategy.GREEDY, period, AzureCluster.DEFAULT_EXPIRY);
        };
    }
}
