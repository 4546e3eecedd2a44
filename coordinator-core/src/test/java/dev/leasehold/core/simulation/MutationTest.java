package dev.leasehold.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import dev.leasehold.core.protocol.AgentMachine;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Shows that the simulator's checks can fail: it is run on copies of the core that each lack one safety rule. */
class MutationTest {
    private static final Path SOURCES = Path.of("src/main/java/dev/leasehold/core/protocol");
    private static final int MOST_SEEDS = 20_000;

    enum Mutant {
        NO_MARGIN(
                "AgentConfig",
                "return leaseNanos() - leaseNanos() / 20;",
                "return leaseNanos();",
                "TOMBSTONE_PROVES_LAPSE|EXCLUSIVE"),
        UNVERSIONED_EVICTION(
                "Eviction", "bury(member, sighting.version)", "bury(member, -1)", "TOMBSTONE_PROVES_LAPSE"),
        LEASE_STARTED_FROM_A_READ("RecordReads", "saw(slot, values.get(keys.get(i)));", """
                saw(slot, values.get(keys.get(i)));
                if (slot.record != null && slot.record.value().names(membership.self())
                        && slot.planned && slot.work == null && membership.tenure() != null) {
                    leases.start(slot, slot.record.value(), membership.tenure());
                }
                """, "TOKENS_GROW|EXCLUSIVE"),
        REVIVED_LEASE("Tenure", "seen == LAPSED || deadline.compareAndSet(seen, LAPSED)", "true", "NEVER_REVIVED"),
        UNFENCED_CHECKPOINT(
                "RecordWrites",
                "sent.basis().version()",
                "sent.slot().lease != null ? Op.ANY_VERSION : sent.basis().version()",
                "CHECKPOINTS_FENCED|TOKENS_GROW");

        private final String file;
        private final String rule;
        private final String replacement;
        private final String caughtBy;

        Mutant(String type, String rule, String replacement, String caughtBy) {
            this.file = type + ".java";
            this.rule = rule;
            this.replacement = replacement;
            this.caughtBy = caughtBy;
        }
    }

    @ParameterizedTest
    @EnumSource
    void breakingASafetyRuleIsReported(Mutant mutant, @TempDir Path directory) throws Exception {
        compile(mutant, directory);

        URL[] path = {directory.toUri().toURL(), origin(AgentMachine.class), origin(Chaos.class)};
        try (URLClassLoader loader = new URLClassLoader(path, new LibrariesOnly())) {
            Method search = loader.loadClass(Chaos.class.getName()).getDeclaredMethod("firstViolation", int.class);
            search.setAccessible(true);
            String violation = (String) search.invoke(null, MOST_SEEDS);

            System.out.println(mutant + ": " + violation);
            assertThat(violation).containsPattern("^(" + mutant.caughtBy + "): ");
        }
    }

    private static void compile(Mutant mutant, Path directory) throws IOException, URISyntaxException {
        String source = Files.readString(SOURCES.resolve(mutant.file));
        assertThat(source).as("the rule has moved; update the mutant").containsOnlyOnce(mutant.rule);
        Path copy = Files.writeString(directory.resolve(mutant.file), source.replace(mutant.rule, mutant.replacement));
        List<String> classPath = new ArrayList<>();
        for (Class<?> type : List.of(AgentMachine.class, ImmutableList.class, Nullable.class)) {
            classPath.add(Path.of(origin(type).toURI()).toString());
        }
        String[] arguments = {
            "-proc:none",
            "-nowarn",
            "-cp",
            String.join(File.pathSeparator, classPath),
            "-d",
            directory.toString(),
            copy.toString()
        };
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                .as("javac's exit status")
                .isZero();
    }

    private static URL origin(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }

    /** Hides the project's classes, so that a child loader defines its own. */
    private static final class LibrariesOnly extends ClassLoader {
        LibrariesOnly() {
            super(MutationTest.class.getClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("dev.leasehold.")) {
                throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
        }
    }
}
