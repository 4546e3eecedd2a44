package dev.leasehold.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The pages under {@code docs/}. The README is {@code ../README.md}. */
public final class Manual {
    public static final Path DOCS = Path.of("..", "docs");

    private Manual() {}

    public static String page(String name) {
        try {
            return Files.readString(DOCS.resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The page's code blocks in a language, of which there is at least one. */
    public static List<String> blocks(String name, String language) {
        List<String> blocks = find(page(name), "(?s)```" + language + "\n(.*?)```");
        assertThat(blocks).as("the %s blocks of %s", language, name).isNotEmpty();
        return blocks;
    }

    /** The first group of each match. */
    public static List<String> find(String text, String regex) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
