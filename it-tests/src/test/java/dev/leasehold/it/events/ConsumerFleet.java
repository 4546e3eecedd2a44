package dev.leasehold.it.events;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.leasehold.cli.Main;
import dev.leasehold.it.support.Programs;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Real {@code consume} processes of one group. They append to one file, which orders their lines. */
final class ConsumerFleet implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Path file;
    private final String[] command;
    private final List<Process> consumers = new ArrayList<>();

    /** The group has the stream's name. */
    ConsumerFleet(Path directory, String zooKeeper, Backend backend, String stream) {
        file = directory.resolve("events");
        command = new String[] {
            "consume", "--connect", zooKeeper, "--source", backend.uri(), "--stream", stream, "--group", stream
        };
    }

    Process start(String id, String lease) throws IOException {
        List<String> line = Programs.java(Programs.smallJvm(128), Main.class, command);
        line.addAll(List.of("--id", id, "--lease", lease));
        Process consumer = new ProcessBuilder(line)
                .redirectOutput(Redirect.appendTo(file.toFile()))
                .redirectError(Redirect.DISCARD)
                .start();
        consumers.add(consumer);
        return consumer;
    }

    /** Each key's highest value, checking that none came before its predecessor. */
    Map<String, Integer> countInOrder(boolean mayRepeat) throws IOException {
        String text = Files.readString(file);
        Map<String, Integer> highest = new HashMap<>();
        for (String line : text.substring(0, text.lastIndexOf('\n') + 1).lines().toList()) {
            JsonNode event = JSON.readTree(line);
            int value = event.get("value").asInt();
            int next = highest.getOrDefault(event.get("key").asText(), 0) + 1;
            checkState(mayRepeat ? value <= next : value == next, "expected %s, but got %s", next, line);
            highest.merge(event.get("key").asText(), value, Math::max);
        }
        return highest;
    }

    @Override
    public void close() {
        consumers.forEach(consumer -> consumer.destroyForcibly().onExit().join());
    }
}
