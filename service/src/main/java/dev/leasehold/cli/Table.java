package dev.leasehold.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Rows in aligned columns. A null shows as a dash. */
final class Table<T> {
    /** A longer cell pushes the rest of its own row aside, so that one long text does not widen all rows. */
    private static final int WIDEST = 48;

    private final Collection<T> rows;
    private final List<List<String>> columns = new ArrayList<>();

    private Table(Collection<T> rows) {
        this.rows = rows;
    }

    static <T> Table<T> of(Collection<T> rows) {
        return new Table<>(rows);
    }

    Table<T> column(String heading, Cell<T> cell) {
        List<String> cells = new ArrayList<>(List.of(heading));
        for (T row : rows) {
            cells.add(Output.harmless(Objects.toString(cell.of(row), "-")));
        }
        columns.add(cells);
        return this;
    }

    /** A column that is left out if it is null in every row. */
    Table<T> columnIfAny(String heading, Cell<T> cell) {
        return rows.stream().anyMatch(row -> cell.of(row) != null) ? column(heading, cell) : this;
    }

    void print(PrintWriter out) {
        int[] widths = columns.stream().mapToInt(Table::width).toArray();
        for (int row = 0; row <= rows.size(); row++) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String cell = columns.get(column).get(row);
                line.append(cell).append(" ".repeat(Math.max(0, widths[column] - cell.length()) + 2));
            }
            out.println(line.toString().stripTrailing());
        }
    }

    private static int width(List<String> cells) {
        return Math.min(WIDEST, cells.stream().mapToInt(String::length).max().orElse(0));
    }

    /** What a column shows of a row. */
    interface Cell<T> {
        @Nullable
        Object of(T row);
    }
}
