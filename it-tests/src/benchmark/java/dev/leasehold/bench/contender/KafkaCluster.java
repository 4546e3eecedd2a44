package dev.leasehold.bench.contender;

import static org.awaitility.Awaitility.await;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.leasehold.bench.ownership.Recorder.Seat;
import dev.leasehold.bench.suite.Options;
import dev.leasehold.it.support.KafkaBroker;
import dev.leasehold.it.support.Programs;
import dev.leasehold.it.support.Relay;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;

/** Consumer groups on one broker. Each group is new; groups of one size share an empty topic. */
final class KafkaCluster implements Cluster {
    /** The controller refuses a request that writes 10,000 records or more. */
    private static final int PARTITIONS_PER_REQUEST = 5_000;

    private final KafkaSettings settings;
    private final String address = "127.0.0.1:" + Programs.freePort();
    private final String victimListener = "127.0.0.1:" + Programs.freePort();
    private final Relay victimLine = new Relay(victimListener);
    private final Path logs = newDirectoryInMemory();
    private final KafkaBroker broker;
    private final Admin admin;
    private final Set<String> topics = new HashSet<>();
    private final Set<KafkaMember> members = ConcurrentHashMap.newKeySet();
    private int groups;

    KafkaCluster(KafkaSettings settings) throws IOException, ExecutionException, InterruptedException {
        this.settings = settings;
        broker = KafkaBroker.start(brokerSettings(), Options.JVM);
        Runtime.getRuntime().addShutdownHook(new Thread(this::removeBroker));
        admin = Admin.create(Map.of("bootstrap.servers", address));
        // Makes the broker create its offsets topic now, not during the first cold start.
        admin.listConsumerGroupOffsets("first").all().get();
    }

    @Override
    public Group createGroup(int partitions, boolean forCrash) throws Exception {
        String topic = "topic-" + partitions;
        if (topics.add(topic)) {
            createTopic(topic, partitions);
        }
        String id = "group-" + groups++;
        Map<String, Object> consumer = new HashMap<>(settings.consumer());
        consumer.put("group.id", id);
        if (forCrash && settings.isTuned()) {
            shortenSession(id, consumer);
        }
        return new Group() {
            @Override
            public Member member(Seat seat, boolean willCrash) {
                Map<String, Object> own = new HashMap<>(consumer);
                Optional<Relay> line = willCrash ? Optional.of(victimLine) : Optional.empty();
                own.put("bootstrap.servers", line.map(Relay::address).orElse(address));
                KafkaMember member = new KafkaMember(own, topic, settings.pollTimeout(), seat, line);
                members.add(member);
                return member;
            }

            @Override
            public void close() {
                members.clear();
            }
        };
    }

    @Override
    public long requests() {
        return members.stream().mapToLong(KafkaMember::requests).sum();
    }

    @Override
    public void close() {
        admin.close();
        victimLine.close();
        removeBroker();
    }

    private synchronized void removeBroker() {
        broker.close();
        try {
            if (Files.exists(logs)) {
                MoreFiles.deleteRecursively(logs, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path newDirectoryInMemory() throws IOException {
        Path memory = Path.of("/dev/shm");
        return Files.createTempDirectory(
                Files.isWritable(memory) ? memory : Path.of(System.getProperty("java.io.tmpdir")), "leasehold-kafka");
    }

    /** A consumer follows advertised addresses past any relay, so the victim gets a listener that advertises one. */
    private Map<String, String> brokerSettings() {
        String controller = "127.0.0.1:" + Programs.freePort();
        Map<String, String> all = new HashMap<>(settings.broker());
        all.put("listeners", "PLAINTEXT://" + address + ",VICTIM://" + victimListener + ",CONTROLLER://" + controller);
        all.put("advertised.listeners", "PLAINTEXT://" + address + ",VICTIM://" + victimLine.address());
        all.put("listener.security.protocol.map", "PLAINTEXT:PLAINTEXT,VICTIM:PLAINTEXT,CONTROLLER:PLAINTEXT");
        all.put("controller.quorum.voters", "1@" + controller);
        // These only shorten the set-up, in which the broker opens a log for each of 10,000 partitions.
        all.put("log.dirs", logs.toString());
        all.put("log.index.size.max.bytes", "4096");
        all.put("metrics.jmx.exclude", ".*");
        return all;
    }

    private void createTopic(String topic, int partitions) throws ExecutionException, InterruptedException {
        int created = Math.min(partitions, PARTITIONS_PER_REQUEST);
        admin.createTopics(List.of(new NewTopic(topic, created, (short) 1)))
                .all()
                .get();
        while (created < partitions) {
            created = Math.min(partitions, created + PARTITIONS_PER_REQUEST);
            admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(created)))
                    .all()
                    .get();
        }
        // The broker goes on opening logs after it has answered. That work must end before the clock starts.
        Map<TopicPartition, OffsetSpec> all = new HashMap<>();
        for (int partition = 0; partition < partitions; partition++) {
            all.put(new TopicPartition(topic, partition), OffsetSpec.latest());
        }
        await().atMost(Duration.ofMinutes(3))
                .ignoreExceptions()
                .until(() -> admin.listOffsets(all).all().get().size() == partitions);
    }

    private void shortenSession(String group, Map<String, Object> consumer)
            throws ExecutionException, InterruptedException {
        String millis = String.valueOf(Contender.SHORT_TIMEOUT.toMillis());
        if (settings.isClassic()) {
            consumer.put("session.timeout.ms", millis);
        } else {
            AlterConfigOp set =
                    new AlterConfigOp(new ConfigEntry("consumer.session.timeout.ms", millis), AlterConfigOp.OpType.SET);
            admin.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.GROUP, group), List.of(set)))
                    .all()
                    .get();
        }
    }
}
