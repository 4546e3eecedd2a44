package dev.leasehold.it.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.leasehold.admin.GroupDescription;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.it.faults.Checker.Tenancy;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A folder with a journal for each agent's life, which it feeds to a {@link Checker} as they grow. */
final class Journals {
    private final Path folder;
    private final Map<String, Long> bytesRead = new HashMap<>();
    private final Checker checker = new Checker();

    Journals(Path folder) {
        this.folder = folder;
    }

    synchronized Path create(String agent) {
        try {
            Path file = Files.createFile(file(agent));
            bytesRead.put(agent, 0L);
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    synchronized List<Tenancy> tenancies() {
        catchUp();
        return checker.tenancies();
    }

    /** The leases that have stored a checkpoint that was sent after that time. */
    synchronized List<Tenancy> workedSince(long nanos) {
        return tenancies().stream()
                .filter(tenancy -> tenancy.storedSentAt > nanos)
                .toList();
    }

    Set<Integer> partitionsWorkedSince(long nanos) {
        return workedSince(nanos).stream().map(tenancy -> tenancy.partition).collect(toSet());
    }

    synchronized boolean heldALeaseSince(String agent, long nanos) {
        return tenancies().stream().anyMatch(tenancy -> tenancy.agent.equals(agent) && tenancy.until > nanos);
    }

    /** Takes what is stored once the agents have ended for the start of one more lease, to judge the last checkpoints. */
    synchronized void addWhatIsStored(GroupDescription group) {
        for (PartitionDescription partition : group.partitions()) {
            int number = partition.partition();
            checker.read(
                    "the store",
                    "acquired " + number + " " + number + " " + (partition.fencingToken() + 1) + " "
                            + Objects.requireNonNullElse(partition.checkpoint(), Checker.NO_POSITION));
        }
    }

    synchronized List<String> violations() {
        catchUp();
        return checker.violations();
    }

    @Override
    public synchronized String toString() {
        return checker.toString();
    }

    private void catchUp() {
        bytesRead.replaceAll((agent, offset) -> {
            if (file(agent).toFile().length() == offset) {
                return offset;
            }
            try (InputStream in = Files.newInputStream(file(agent))) {
                in.skipNBytes(offset);
                String text = new String(in.readAllBytes(), UTF_8);
                int whole = text.lastIndexOf('\n') + 1;
                text.substring(0, whole).lines().forEach(line -> checker.read(agent, line));
                return offset + whole;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private Path file(String agent) {
        return folder.resolve(agent + ".journal");
    }
}
