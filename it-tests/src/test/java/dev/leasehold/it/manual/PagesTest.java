package dev.leasehold.it.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.it.support.Manual;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PagesTest {
    private static final Pattern LINK = Pattern.compile("]\\(([^):#]*)(?:#([^)]*))?\\)");

    @Test
    void everyLinkLeadsSomewhereAndEveryPageHasALinkToIt() throws IOException {
        List<Path> pages;
        try (Stream<Path> files = Files.walk(Manual.DOCS)) {
            pages = files.filter(file -> file.toString().endsWith(".md")).toList();
        }
        List<Path> linked = new ArrayList<>(follow(Path.of("..", "README.md")));
        for (Path page : pages) {
            linked.addAll(follow(page));
        }
        assertThat(linked).containsAll(pages);
    }

    /** Checks the page's links, and returns the other files that they lead to. */
    private static List<Path> follow(Path page) throws IOException {
        List<Path> targets = new ArrayList<>();
        for (Matcher link = LINK.matcher(Files.readString(page)); link.find(); ) {
            Path target = link.group(1).isEmpty()
                    ? page
                    : page.resolveSibling(link.group(1)).normalize();
            assertThat(target).as("a link in %s", page).exists();
            if (link.group(2) != null) {
                assertThat(anchors(target)).as("%s in %s", link.group(), page).contains(link.group(2));
            }
            if (!target.equals(page)) {
                targets.add(target);
            }
        }
        return targets;
    }

    private static List<String> anchors(Path page) throws IOException {
        return Manual.find(Files.readString(page), "(?m)^#+ (.*)").stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }
}
