package dev.leasehold.records;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.leasehold.events.KeyField;
import dev.leasehold.source.NewEvent;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** CSV with a header. Each row is sent as a JSON object whose values are all text: nothing is guessed to be a number. */
final class CsvRecords implements Records {
    private static final JsonFactory JSON = new JsonFactory();
    private static final String HEADER_FIRST = "the first line must name the columns, with no title above it";

    private final InputText text;
    private final CSVParser parser;
    private final Iterator<CSVRecord> rows;
    private final @Nullable KeyField keyField;
    private final List<String> header;
    private final int keyColumn;
    private long line;

    CsvRecords(InputText text, InputFormat format) throws IOException {
        this.text = text;
        this.keyField = format.keyField();
        if (format.separator() == null) {
            refuseOtherSeparators(text.firstLine());
        }
        this.parser = CSVFormat.RFC4180
                .builder()
                .setDelimiter(requireNonNullElse(format.separator(), ','))
                .setIgnoreSurroundingSpaces(true)
                .get()
                .parse(text.reader);
        this.rows = parser.iterator();
        this.header = requireNonNullElse(nextRow(), List.of());
        try {
            Set<String> names = new HashSet<>();
            for (String name : header) {
                checkArgument(name.isEmpty() || names.add(name), "two columns are named \"%s\"", name);
            }
            this.keyColumn = keyField == null || header.isEmpty() ? -1 : keyField.indexIn(header);
        } catch (IllegalArgumentException e) {
            throw new BadRecordException(line, e.getMessage() + " (" + HEADER_FIRST + ")");
        }
    }

    private static void refuseOtherSeparators(String header) {
        String unquoted = header.replaceAll("\"[^\"]*\"", "").strip();
        for (String[] other :
                new String[][] {{";", "semicolons", "';'"}, {"\t", "tabs", "tab"}, {"|", "bars", "'|'"}}) {
            if (unquoted.contains(other[0]) || (!unquoted.contains(",") && header.contains("\"" + other[0] + "\""))) {
                throw new BadRecordException(
                        1,
                        "the header has " + other[1] + "; if they separate the columns, pass --separator " + other[2]
                                + ", and otherwise --separator ,");
            }
        }
    }

    @Override
    public @Nullable Located next() throws IOException {
        List<String> row = nextRow();
        if (row == null) {
            return null;
        }
        try {
            checkShape(row);
            return new Located(
                    line, NewEvent.of(keyField == null ? null : keyField.checkKey(row.get(keyColumn)), json(row)));
        } catch (IllegalArgumentException e) {
            throw new BadRecordException(line, e.getMessage());
        }
    }

    /** Spreadsheets pad rows with empty cells on the right, so only cells with a name or a value count. */
    private void checkShape(List<String> row) {
        for (int column = 0; column < Math.max(row.size(), header.size()); column++) {
            boolean named = column < header.size() && !header.get(column).isEmpty();
            if (named
                    ? column >= row.size()
                    : column < row.size() && !row.get(column).isEmpty()) {
                throw new IllegalArgumentException(
                        row.size() == header.size()
                                ? "column " + (column + 1) + " has a value but no name; " + HEADER_FIRST
                                : "the row has " + row.size() + " fields and the header has " + header.size()
                                        + "; a value that contains the separator needs quotes, and " + HEADER_FIRST);
            }
        }
        boolean repeated = row.size() == header.size()
                && row.get(0).replace("\uFEFF", "").equals(header.get(0))
                && row.subList(1, row.size()).equals(header.subList(1, row.size()));
        checkArgument(!repeated, "the header appears again; send joined files one by one");
    }

    private String json(List<String> row) throws IOException {
        StringWriter json = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(json)) {
            out.writeStartObject();
            for (int column = 0; column < header.size(); column++) {
                if (!header.get(column).isEmpty()) {
                    // A line break within a value should not depend on which system saved the file.
                    out.writeStringField(header.get(column), row.get(column).replace("\r\n", "\n"));
                }
            }
            out.writeEndObject();
        }
        return json.toString();
    }

    /** The next row that is not blank. */
    private @Nullable List<String> nextRow() throws IOException {
        try {
            while (true) {
                line = parser.getCurrentLineNumber() + 1;
                text.beginRecord(line);
                if (!rows.hasNext()) {
                    return null;
                }
                List<String> row = Arrays.asList(rows.next().values());
                row.forEach(cell -> text.check(line, cell));
                if (!row.stream().allMatch(String::isEmpty)) {
                    return row;
                }
            }
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CSVException) {
                throw new BadRecordException(
                        line,
                        "a quoted value is not closed, or text follows its closing quote; write a quote within it as \"\"");
            }
            throw e.getCause();
        }
    }
}
