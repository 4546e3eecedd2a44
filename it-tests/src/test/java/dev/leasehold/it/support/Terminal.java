package dev.leasehold.it.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Plays a page of the manual: writes its named files, runs its console blocks, and compares the output. {@code leasehold}
 * runs in this JVM, and {@code curl} in a shell.
 */
public final class Terminal implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Pattern PART = Pattern.compile("(?ms)^```(\\w+) ?(\\S*)\\n(.*?)^```|^<!-- scene: (.*?) -->");

    /** These only look, so they are repeated until what the page shows has come about. */
    private static final Pattern LOOKS =
            Pattern.compile("curl (?!.* -[dX] ).*|leasehold (\\w+ (describe|list|history)|group wait) .*");

    private record Job(Thread thread, FutureTask<Cli.Result> result) {}

    private final Path folder;
    private final String zooKeeper;
    private final Function<String, String> variables;
    private final Consumer<String> scenes;
    private final String port = String.valueOf(Programs.freePort());
    private final List<Job> jobs = new ArrayList<>();

    public Terminal(Path folder, String zooKeeper, Function<String, String> variables, Consumer<String> scenes) {
        this.folder = folder;
        this.zooKeeper = zooKeeper;
        this.variables = variables;
        this.scenes = scenes;
    }

    /** Plays the console blocks that have this label, or none. Returns how many commands it ran. */
    public int play(String page, String label) throws Exception {
        int commands = 0;
        for (Matcher part = PART.matcher(page); part.find(); ) {
            if (part.group(4) != null) {
                scenes.accept(part.group(4));
            } else if (!part.group(1).equals("console")) {
                if (!part.group(2).isEmpty()) {
                    Files.writeString(folder.resolve(part.group(2)), part.group(3));
                }
            } else if (part.group(2).equals(label)) {
                for (String exchange :
                        Splitter.onPattern("(?m)^\\$ ").omitEmptyStrings().split(part.group(3))) {
                    int end = exchange.indexOf('\n');
                    check(exchange.substring(0, end), exchange.substring(end + 1));
                    commands++;
                }
            }
        }
        return commands;
    }

    private void check(String command, String shown) throws Exception {
        if (command.startsWith("curl ")) {
            Programs.require("curl");
        }
        if (command.startsWith("kill %")) {
            stop(jobs.get(Integer.parseInt(command.substring("kill %".length())) - 1))
                    .succeeded();
        } else if (command.endsWith(" &")) {
            String[] arguments = arguments(command.substring(0, command.length() - 2));
            FutureTask<Cli.Result> result = new FutureTask<>(() -> Cli.run(arguments));
            jobs.add(new Job(new Thread(result), result));
            Iterables.getLast(jobs).thread().start();
        } else if (LOOKS.matcher(command).matches()) {
            await().atMost(PATIENCE)
                    .pollDelay(Duration.ZERO)
                    .pollInSameThread()
                    .ignoreExceptions()
                    .untilAsserted(() -> compare(command, shown));
        } else {
            compare(command, shown);
        }
    }

    private void compare(String command, String shown) {
        String output;
        if (command.startsWith("curl ")) {
            ProcessBuilder shell = new ProcessBuilder("sh", "-c", command.replace("8080", port));
            shell.environment().put("no_proxy", "*");
            output = Cli.launch(shell).awaitExit().succeeded().out() + "\n";
        } else {
            Cli.Result result = Cli.run(arguments(command));
            assertThat(result.exitCode())
                    .as("%s: %s", command, result.err())
                    .isEqualTo(shown.endsWith(" --help)\n") ? 2 : shown.startsWith("leasehold: ") ? 1 : 0);
            output = result.out() + result.err().replaceAll("(?m)^(?!leasehold: ).*\\n", "");
        }
        assertThat(squeeze(output)).as(command).matches(pattern(squeeze(shown.replace(":8080", ":" + port))));
    }

    private String[] arguments(String command) {
        assertThat(command).startsWith("leasehold ");
        List<String> words = new ArrayList<>();
        for (String word : Splitter.on(' ').split(command.substring("leasehold ".length()))) {
            if (word.startsWith("$")) {
                words.add(variables.apply(word));
            } else {
                words.add(
                        word.matches(".*\\.(yml|csv|jsonl?)")
                                ? folder.resolve(word).toString()
                                : word.replace("8080", port));
            }
        }
        if (!words.contains("--connect") && !List.of("stream", "produce").contains(words.get(0))) {
            words.addAll(List.of("--connect", zooKeeper));
        }
        return words.toArray(String[]::new);
    }

    private String squeeze(String text) {
        return text.replace(folder + "/", "").replaceAll(" +", " ");
    }

    /** An ellipsis stands for any part of a line or, alone on its line, for any lines. */
    private static String pattern(String shown) {
        return shown.lines()
                .map(line -> line.equals("…")
                        ? "(?:.*\\n)*"
                        : Splitter.on('…')
                                .splitToStream(line)
                                .map(Pattern::quote)
                                .collect(Collectors.joining(".*", "", "\\n")))
                .collect(Collectors.joining());
    }

    private static Cli.Result stop(Job job) throws Exception {
        job.thread().interrupt();
        return job.result().get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    @Override
    public void close() throws Exception {
        for (Job job : jobs) {
            stop(job);
        }
    }
}
