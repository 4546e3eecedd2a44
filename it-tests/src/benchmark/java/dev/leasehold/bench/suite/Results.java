package dev.leasehold.bench.suite;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Results on disk, a JSON Lines file for each kind, written as they come so that a broken run keeps what it had. */
public final class Results {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String SUFFIX = ".results.jsonl";

    private final Path directory;

    public Results(Path directory) {
        this.directory = directory;
    }

    public void prepare(boolean keepEarlier) throws IOException {
        Files.createDirectories(directory);
        if (!keepEarlier) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "*" + SUFFIX)) {
                for (Path file : files) {
                    Files.delete(file);
                }
            }
        }
    }

    /** Stores a result and prints it. */
    public void add(Record result) {
        System.out.println("  " + result);
        try {
            Files.writeString(file(result.getClass()), JSON.writeValueAsString(result) + "\n", CREATE, APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The results of one kind, in order. Of several with the same key, the last one counts. */
    public <T extends Record> List<T> latest(Class<T> kind, Function<T, Object> key) {
        Map<Object, T> latest = new LinkedHashMap<>();
        try {
            for (String line : Files.exists(file(kind)) ? Files.readAllLines(file(kind)) : List.<String>of()) {
                T result = JSON.readValue(line, kind);
                latest.put(key.apply(result), result);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return List.copyOf(latest.values());
    }

    private Path file(Class<?> kind) {
        return directory.resolve(kind.getSimpleName() + SUFFIX);
    }
}
