package dev.leasehold.bench.suite;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What is alive in a JVM's heap after a full collection. */
public final class Heap {
    private static final Pattern TOTAL = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");

    private Heap() {}

    /** The instances and bytes of each class, as {@code jcmd} prints them. */
    public static String classes(ProcessHandle jvm) throws IOException {
        Process jcmd = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                        "-J-XX:TieredStopAtLevel=1",
                        "-J-Dsun.tools.attach.attachTimeout=120000",
                        String.valueOf(jvm.pid()),
                        "GC.class_histogram")
                .redirectErrorStream(true)
                .start();
        return new String(jcmd.getInputStream().readAllBytes(), UTF_8);
    }

    public static double megabytes(String classes) {
        Matcher total = TOTAL.matcher(classes);
        checkState(total.find(), "jcmd failed: %s", classes);
        return Long.parseLong(total.group(1)) / 1e6;
    }
}
