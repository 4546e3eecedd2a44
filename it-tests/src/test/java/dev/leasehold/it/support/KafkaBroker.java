package dev.leasehold.it.support;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A one-node Kafka cluster in its own JVM. */
public final class KafkaBroker extends ServerProcess {
    private static final Supplier<KafkaBroker> SHARED =
            Suppliers.memoize(() -> start(Map.of(), Programs.smallJvm(512)));

    private final String address = "127.0.0.1:" + Programs.freePort();
    private final List<String> command;

    private KafkaBroker(Map<String, String> overrides, List<String> jvmOptions) {
        super("kafka");
        String controller = "127.0.0.1:" + Programs.freePort();
        Map<String, String> settings = new HashMap<>();
        settings.put("process.roles", "broker,controller");
        settings.put("node.id", "1");
        settings.put("listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller);
        settings.put("advertised.listeners", "PLAINTEXT://" + address);
        settings.put("controller.listener.names", "CONTROLLER");
        settings.put("controller.quorum.voters", "1@" + controller);
        settings.put("log.dirs", directory.resolve("data").toString());
        settings.put("log.cleaner.dedupe.buffer.size", "2097152");
        settings.put("offsets.topic.replication.factor", "1");
        settings.put("offsets.topic.num.partitions", "1");
        settings.put("transaction.state.log.replication.factor", "1");
        settings.put("transaction.state.log.min.isr", "1");
        settings.put("transaction.state.log.num.partitions", "1");
        // A restarted broker is refused until its earlier session has run out.
        settings.put("broker.session.timeout.ms", "4000");
        settings.put("broker.heartbeat.interval.ms", "250");
        settings.putAll(overrides);
        List<String> options = new ArrayList<>(jvmOptions);
        options.add("-Dlogback.configurationFile=dev/leasehold/it/support/warnings-only.xml");
        command = Programs.java(
                options,
                KafkaBroker.class,
                settings.entrySet().stream().map(Object::toString).toArray(String[]::new));
    }

    /** One broker for all tests of this JVM. Give topics unique names, and do not close it. */
    public static KafkaBroker shared() {
        return SHARED.get();
    }

    /** Starts a broker with these settings on top of the one-node defaults, and waits until it serves. */
    public static KafkaBroker start(Map<String, String> settings, List<String> jvmOptions) {
        KafkaBroker broker = new KafkaBroker(settings, jvmOptions);
        broker.start();
        return broker;
    }

    /** Starts the broker again after {@link #stop()}, on the same port and data. */
    public void start() {
        launch(command, () -> Files.deleteIfExists(directory.resolve("ready")));
    }

    public String bootstrapServers() {
        return address;
    }

    public String uri() {
        return "kafka://" + address;
    }

    /** The child JVM. It halts when its standard input closes, so it cannot outlive the tests. */
    public static void main(String[] arguments) {
        try {
            Properties settings = new Properties();
            for (String argument : arguments) {
                int equals = argument.indexOf('=');
                settings.put(argument.substring(0, equals), argument.substring(equals + 1));
            }
            String data = settings.getProperty("log.dirs");
            new Formatter()
                    .setPrintStream(System.out)
                    .setNodeId(1)
                    .setClusterId("leasehold-test-clusteg")
                    .addDirectory(data)
                    .setMetadataLogDirectory(data)
                    .setControllerListenerName("CONTROLLER")
                    .setReleaseVersion(MetadataVersion.latestProduction())
                    .setIgnoreFormatted(true)
                    .run();
            new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM).startup();
            Files.createFile(Path.of("ready"));
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (Throwable failure) {
            failure.printStackTrace(System.out);
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}
