package dev.leasehold.bench;

import dev.leasehold.bench.suite.Options;
import dev.leasehold.bench.suite.Results;
import java.io.IOException;
import java.io.OutputStream;

/** Measures one part of one suite. It exits when its standard input closes, so it cannot outlive the benchmark. */
public final class MeasuredJvm {
    private MeasuredJvm() {}

    public static void main(String[] suiteAndPart) {
        new Thread(MeasuredJvm::exitWithParent, "parent-watch").start();
        try {
            Options options = Options.fromSystemProperties();
            Suites.named(suiteAndPart[0]).measure(suiteAndPart[1], options, new Results(options.output()));
            System.exit(0);
        } catch (Throwable failure) {
            failure.printStackTrace(System.err);
            System.exit(1);
        }
    }

    private static void exitWithParent() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException parentIsGone) {
            // The same as the end of the input.
        }
        System.exit(1);
    }
}
