package dev.leasehold.records;

import dev.leasehold.events.KeyField;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * How to read an input.
 *
 * @param syntax null to go by the first character: a brace or a bracket begins JSON
 * @param separator null for a comma, after checking that the header shows no sign of another
 * @param encoding used unless the input begins with a byte order mark
 */
public record InputFormat(
        @Nullable Syntax syntax,
        @Nullable Character separator,
        Charset encoding,
        @Nullable KeyField keyField) {
    public enum Syntax {
        JSONL,
        CSV
    }
}
