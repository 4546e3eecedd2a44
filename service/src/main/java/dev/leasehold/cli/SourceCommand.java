package dev.leasehold.cli;

import dev.leasehold.source.Retention;
import dev.leasehold.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that works on a stream, and ends. */
abstract class SourceCommand implements Callable<Integer> {
    @Mixin
    StreamOptions stream;

    @Mixin
    Output out;

    @Option(
            names = {"--connect", "--root"},
            hidden = true,
            description = "Accepted as by every command, and not needed.")
    List<String> zooKeeper = new ArrayList<>();

    abstract void run(Source source) throws Exception;

    @Override
    public final Integer call() throws Exception {
        try (Source source = stream.open()) {
            run(source);
        }
        return 0;
    }

    static Retention retentionOf(Source source) {
        return source.retention()
                .orElseThrow(() -> new IllegalArgumentException(
                        "Kafka expires events by the topic's own settings, such as retention.ms, whoever reads it"));
    }
}
