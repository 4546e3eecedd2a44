package dev.leasehold.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.leasehold.bench.suite.Options;
import dev.leasehold.it.support.Programs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.ProcessBuilder.Redirect;
import org.apache.helix.HelixManager;
import org.apache.helix.InstanceType;
import org.apache.helix.manager.zk.ZKHelixManager;

/** Helix's controller in a JVM of its own. It serves one cluster after another, so that it stays warm. */
public final class HelixController implements AutoCloseable {
    private static final String DONE = "done";

    private final Process process;

    HelixController(String zooKeeper) throws IOException {
        process = new ProcessBuilder(Programs.java(Options.JVM, HelixController.class, zooKeeper))
                .redirectError(Redirect.INHERIT)
                .start();
    }

    void control(String cluster) throws IOException {
        ask(cluster);
    }

    void resign() throws IOException {
        ask("");
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }

    private void ask(String line) throws IOException {
        process.outputWriter(UTF_8).append(line).append('\n').flush();
        if (!DONE.equals(process.inputReader(UTF_8).readLine())) {
            throw new IOException("the Helix controller failed; its error is above");
        }
    }

    /** Reads a cluster's name, controls it until the next line, and so on until its input ends. */
    public static void main(String[] zooKeeper) {
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            for (String cluster = in.readLine(); cluster != null; cluster = in.readLine()) {
                HelixManager manager = new ZKHelixManager(cluster, "controller", InstanceType.CONTROLLER, zooKeeper[0]);
                manager.connect();
                System.out.println(DONE);
                if (in.readLine() != null) {
                    manager.disconnect();
                    System.out.println(DONE);
                }
            }
        } catch (Exception failure) {
            failure.printStackTrace(System.err);
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}
