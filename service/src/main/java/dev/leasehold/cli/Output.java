package dev.leasehold.cli;

import dev.leasehold.json.Json;
import java.io.PrintWriter;
import java.util.HexFormat;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command's standard output: text for people or, with {@code --json}, one JSON document. */
final class Output {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(names = "--json", description = "Print JSON instead of text.")
    boolean json;

    /** Prints the document with {@code --json}; otherwise runs {@code text}, which calls {@link #line} or {@link #table}. */
    void print(Object document, Runnable text) {
        if (json) {
            jsonLine(command, document);
        } else {
            text.run();
        }
    }

    /** Prints the document with {@code --json}, and otherwise the sentence. */
    void print(Object document, String sentence) {
        print(document, () -> line(sentence));
    }

    void line(String text) {
        command.commandLine().getOut().println(harmless(text));
    }

    void table(Table<?> table) {
        table.print(command.commandLine().getOut());
    }

    /**
     * Prints the value as a line of JSON, at once. Thread-safe.
     *
     * @return false if nobody reads the output any more
     */
    static boolean jsonLine(CommandSpec command, Object value) {
        PrintWriter out = command.commandLine().getOut();
        out.println(harmless(Json.text(value)));
        return !out.checkError();
    }

    /** The text with everything that could steer a terminal written as an escape. JSON keeps its meaning. */
    static String harmless(String text) {
        StringBuilder escaped = null;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (steers(c)) {
                if (escaped == null) {
                    escaped = new StringBuilder().append(text, 0, i);
                }
                escaped.append(c == '\n' ? "\\n" : "\\u" + HexFormat.of().toHexDigits(c));
            } else if (escaped != null) {
                escaped.append(c);
            }
        }
        return escaped == null ? text : escaped.toString();
    }

    /** Control characters, line separators, and the marks that reverse the direction of writing. */
    private static boolean steers(char c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    }
}
