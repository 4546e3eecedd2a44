package dev.leasehold.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import dev.leasehold.events.KeyField;
import dev.leasehold.events.Router;
import dev.leasehold.records.BadRecordException;
import dev.leasehold.records.InputFormat;
import dev.leasehold.records.Records;
import dev.leasehold.records.Shipment;
import dev.leasehold.source.Source;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "produce",
        description = "Send the records of a JSON Lines or CSV file to a stream. A file is checked to its end before"
                + " anything is sent; a pipe is sent as it comes.")
final class ProduceCommand extends SourceCommand {
    private static final Duration PROGRESS_EVERY = Duration.ofSeconds(2);

    @Spec
    CommandSpec command;

    @Parameters(paramLabel = "FILE", arity = "0..1", description = "Default, or -: standard input.")
    Path file = Path.of("-");

    @Option(
            names = "--key-field",
            paramLabel = "FIELD",
            description = "The field or column that holds the key. Without it records are spread evenly, in no order.")
    @Nullable
    String keyField;

    @Option(
            names = "--format",
            paramLabel = "jsonl|csv",
            description = "Default: by the file's extension, or else JSON Lines if the input begins with a brace.")
    InputFormat.@Nullable Syntax syntax;

    @Option(
            names = "--separator",
            paramLabel = "CHARACTER",
            description = "Of CSV columns, such as ';' or tab. Default: a comma, or a tab in a .tsv file.")
    @Nullable
    String separator;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "Of input without a byte order mark. Default: UTF-8.")
    Charset encoding = UTF_8;

    private record Sent(String stream, long sent) {}

    @Override
    void run(Source source) throws IOException, InterruptedException {
        InputFormat format = format();
        boolean standardInput = file.toString().equals("-");
        checkArgument(standardInput || !Files.isDirectory(file), "%s is a directory", file);
        // A wrong stream is reported before a long file is read, and also for an empty one.
        source.layout();
        long sent;
        try {
            String of = !standardInput && Files.isRegularFile(file) ? " of " + check(format) : "";
            try (InputStream in = standardInput ? System.in : Files.newInputStream(file)) {
                sent = Shipment.send(
                        Records.read(in, format), new Router(source), progress("Sent %d" + of + " records"));
            }
        } catch (BadRecordException e) {
            throw new IllegalArgumentException(
                    (standardInput ? "" : file + ", ") + e.getMessage() + ". Nothing was sent.", e);
        }
        out.print(new Sent(source.stream(), sent), "Sent " + Shipment.count(sent) + " to " + source.stream() + ".");
    }

    private long check(InputFormat format) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return Shipment.check(Records.read(in, format), progress("Checked %d records"));
        }
    }

    private InputFormat format() {
        String extension = Ascii.toLowerCase(MoreFiles.getFileExtension(file));
        InputFormat.Syntax named = switch (extension) {
            case "csv", "tsv" -> InputFormat.Syntax.CSV;
            case "jsonl", "ndjson", "json" -> InputFormat.Syntax.JSONL;
            default -> null;
        };
        String given = separator == null && extension.equals("tsv") ? "tab" : separator;
        String character = "tab".equalsIgnoreCase(given) || "\\t".equals(given) ? "\t" : given;
        if (character != null && !character.matches("[^\"\r\n]")) {
            throw new ParameterException(command.commandLine(), "--separator takes one character, or tab");
        }
        return new InputFormat(
                syntax != null ? syntax : named,
                character == null ? null : character.charAt(0),
                encoding,
                keyField == null ? null : new KeyField(keyField));
    }

    private LongConsumer progress(String template) {
        AtomicLong shownNanos = new AtomicLong(System.nanoTime());
        return records -> {
            if (System.nanoTime() - shownNanos.get() > PROGRESS_EVERY.toNanos()) {
                shownNanos.set(System.nanoTime());
                command.commandLine()
                        .getErr()
                        .printf(Locale.ROOT, template + "%n", records)
                        .flush();
            }
        };
    }
}
