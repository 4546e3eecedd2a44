package dev.leasehold.it.faults;

import dev.leasehold.agent.Agent;
import dev.leasehold.it.support.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** An agent with a {@link Witness}, in a JVM of its own. Its log lies beside its journal. */
record AgentProcess(String name, Process process, Path log) implements AutoCloseable {

    /** What the agents of a group have in common. */
    record Group(String name, int partitions, Duration lease, Journals journals) {}

    /** {@code name} is unique to this start of {@code id}; {@code launcher} goes before the java command. */
    static AgentProcess start(Group group, String id, String name, String connect, List<String> launcher) {
        Path journal = group.journals().create(name);
        Path log = journal.resolveSibling(name + ".log");
        List<String> options = new ArrayList<>(Programs.smallJvm(48));
        options.add("-Dlogback.configurationFile=dev/leasehold/it/support/warnings-only.xml");
        List<String> command = new ArrayList<>(launcher);
        command.addAll(Programs.java(
                options,
                AgentProcess.class,
                connect,
                group.name(),
                String.valueOf(group.partitions()),
                id,
                group.lease().toString(),
                journal.toString()));
        try {
            return new AgentProcess(
                    name,
                    new ProcessBuilder(command)
                            .redirectErrorStream(true)
                            .redirectOutput(log.toFile())
                            .start(),
                    log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** kill -9. */
    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }

    /** The child JVM. It prints its wall clock for each byte of its standard input, and halts at the end of that. */
    public static void main(String[] arguments) throws IOException {
        try {
            Agent.builder()
                    .connect(arguments[0])
                    .group(arguments[1])
                    .initialPartitions(Integer.parseInt(arguments[2]))
                    .id(arguments[3])
                    .leaseDuration(Duration.parse(arguments[4]))
                    .listener(new Witness(Path.of(arguments[5])))
                    .build()
                    .start();
            while (System.in.read() >= 0) {
                System.out.println("wall clock " + System.currentTimeMillis());
            }
        } catch (RuntimeException e) {
            System.out.println("could not start: " + e);
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}
