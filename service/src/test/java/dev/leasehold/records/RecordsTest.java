package dev.leasehold.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.leasehold.events.KeyField;
import dev.leasehold.events.Router;
import dev.leasehold.source.memory.InMemorySource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RecordsTest {
    private static final String CSV = "id,customer,note\n1,Zoë,\"two\nlines, \"\"quoted\"\"\"\n007,c-2,\n";
    private static final List<String> EVENTS = List.of(
            "Zoë {\"id\":\"1\",\"customer\":\"Zoë\",\"note\":\"two\\nlines, \\\"quoted\\\"\"}",
            "c-2 {\"id\":\"007\",\"customer\":\"c-2\",\"note\":\"\"}");
    private static final InputFormat DEFAULT = new InputFormat(null, null, UTF_8, new KeyField("customer"));

    private final InMemorySource source = new InMemorySource("s", 1);

    private static List<String> read(byte[] input, InputFormat format) throws IOException {
        Records records = Records.read(new ByteArrayInputStream(input), format);
        List<String> events = new ArrayList<>();
        for (Records.Located next = records.next(); next != null; next = records.next()) {
            events.add(next.event().key() + " " + new String(next.event().value(), UTF_8));
        }
        return events;
    }

    private static List<String> read(String input) throws IOException {
        return read(input.getBytes(UTF_8), DEFAULT);
    }

    static Stream<String> savedDifferently() {
        return Stream.of(
                CSV,
                "\uFEFF" + CSV,
                CSV.replace("\n", "\r\n"),
                CSV.strip(),
                "\n" + CSV.replace("007", "\n  \n,,\n007") + "\n\n",
                CSV.replace(",customer,", ", customer, ").replace(",c-2", ", c-2"),
                CSV.replace("note\n", "note,\n").replace("c-2,", "c-2,,"));
    }

    @ParameterizedTest
    @MethodSource("savedDifferently")
    void csvReadsTheSameHoweverItWasSaved(String csv) throws IOException {
        assertThat(read(csv)).isEqualTo(EVENTS);
    }

    @Test
    void keyIsFoundInAnotherLetterCaseUnlessThatIsAmbiguous() throws IOException {
        assertThat(read("CUSTOMER\nc-1\n")).containsExactly("c-1 {\"CUSTOMER\":\"c-1\"}");
        assertThat(read("{\"Customer\":1,\"customer\":17}"))
                .singleElement()
                .asString()
                .startsWith("17 ");
        assertThatThrownBy(() -> read("Customer,CUSTOMER\na,b\n")).hasMessageContaining("more than one field");
    }

    @Test
    void otherEncodingsAreReadByTheirMarkOrByNameAndNeverGuessed() throws IOException {
        assertThat(read(("\uFEFF" + CSV).getBytes(UTF_16LE), DEFAULT)).isEqualTo(EVENTS);
        assertThat(read(CSV.getBytes(ISO_8859_1), new InputFormat(null, null, ISO_8859_1, DEFAULT.keyField())))
                .isEqualTo(EVENTS);
        assertThatThrownBy(() -> read(CSV.getBytes(ISO_8859_1), DEFAULT))
                .hasMessageContainingAll("line 2", "--encoding");
    }

    @Test
    void otherSeparatorsAreNamedWithTheirOption() throws IOException {
        assertThatThrownBy(() -> read("\"id\";\"customer\"\n1;a\n")).hasMessageContaining("--separator ';'");
        assertThatThrownBy(() -> read("\"id\"\t\"customer\"\n1\ta\n")).hasMessageContaining("--separator tab");
        assertThat(read("id\tcustomer\n\ta\n".getBytes(UTF_8), new InputFormat(null, '\t', UTF_8, DEFAULT.keyField())))
                .containsExactly("a {\"id\":\"\",\"customer\":\"a\"}");
    }

    @Test
    void jsonLinesAreSentAsWritten() throws IOException {
        assertThat(read("\uFEFF{\"n\": 1.50, \"in\": {\"customer\": 1}, \"customer\": \"é\"}\r\n\r\n"))
                .containsExactly("é {\"n\": 1.50, \"in\": {\"customer\": 1}, \"customer\": \"é\"}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            id,customer~"a~b",c~~3                    | line 5: the row has 1 fields and the header has 2
            id,customer~1,a,b                         | line 2: the row has 3 fields
            id,customer~1,                            | line 2: the key field "customer" is empty
            id,customer~1,"a~2,b                      | line 2: a quoted value is not closed
            id,customer~1,a~id,customer               | line 3: the header appears again
            id,id,customer                            | line 1: two columns are named "id"
            Usage in May~id,customer~1,a              | line 1: no field is named "customer"
            {"customer":1}~~{"customer":              | line 3: the record is not valid JSON
            {"customer":null}                         | line 1: the key field "customer" is not a text
            {"customer":1}{"customer":2}              | line 1: something follows
            [{"customer":1}]                          | line 1: JSON Lines has one whole object
            """)
    void badRecordIsReportedWithItsLine(String input, String message) {
        assertThatThrownBy(() -> read(input.replace('~', '\n'))).hasMessageStartingWith(message);
    }

    @Test
    void endlessRecordIsRefusedWithoutReadingItAll() throws IOException {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 'x';
            }

            @Override
            public int read(byte[] buffer, int offset, int length) {
                Arrays.fill(buffer, offset, offset + length, (byte) 'x');
                return length;
            }
        };
        Records records = Records.read(
                new SequenceInputStream(new ByteArrayInputStream("customer\n\"".getBytes(UTF_8)), endless), DEFAULT);
        assertThatThrownBy(records::next).hasMessageStartingWith("line 2: the record is longer");
    }

    @Test
    void shipmentSendsWhatPrecedesABadRecordAndSaysSo() throws IOException {
        Records records = Records.read(new ByteArrayInputStream("customer\na\n\nb\nc,d\ne\n".getBytes(UTF_8)), DEFAULT);
        assertThatThrownBy(() -> Shipment.send(records, new Router(source), sent -> {}))
                .hasMessageStartingWith("line 5")
                .hasMessageEndingWith(
                        "Sent 2 records, up to and including the one on line 4; none after that was sent.");
        assertThat(source.bounds(0).end().offset()).isEqualTo(2);
    }

    @Test
    void recordsOfASlowPipeAreSentAsTheyCome() throws Exception {
        PipedOutputStream pipe = new PipedOutputStream();
        InputStream in = new PipedInputStream(pipe);
        pipe.write("customer\na\n".getBytes(UTF_8));
        ExecutorService shipping = Executors.newSingleThreadExecutor();
        Future<Long> sent =
                shipping.submit(() -> Shipment.send(Records.read(in, DEFAULT), new Router(source), n -> {}));
        shipping.shutdown();
        await().atMost(Duration.ofSeconds(30))
                .until(() -> source.bounds(0).end().offset() == 1);
        pipe.close();
        assertThat(sent.get()).isOne();
    }
}
