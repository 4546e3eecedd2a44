package dev.leasehold.bench.report;

import java.util.List;
import java.util.stream.Stream;

/** A page of headed tables. */
public final class Markdown {
    private final StringBuilder page = new StringBuilder();

    public Markdown(String title) {
        paragraph("# " + title);
    }

    public void paragraph(String text) {
        page.append(text).append("\n\n");
    }

    /** A table with no rows is left out, heading and all. */
    public void table(String heading, List<String> columns, Stream<List<String>> rows) {
        List<List<String>> body = rows.toList();
        if (!body.isEmpty()) {
            paragraph("## " + heading);
            row(columns);
            page.append("|---".repeat(columns.size())).append("|\n");
            body.forEach(this::row);
            page.append('\n');
        }
    }

    private void row(List<String> cells) {
        page.append("| ").append(String.join(" | ", cells)).append(" |\n");
    }

    @Override
    public String toString() {
        return page.toString().stripTrailing() + "\n";
    }
}
