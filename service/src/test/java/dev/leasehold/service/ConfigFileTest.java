package dev.leasehold.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import dev.leasehold.service.access.Token;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
    private static final String AWKWARD = "a\"b\\n #c: ${PORT}";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"0755", "012345670123456701234567", "1234567e90123456789", "no", "1_000", "0x1F"})
    void secretThatLooksLikeSomethingElseStaysAsWritten(String secret) throws IOException {
        assertThat(read("tls: {keyStore: a, password: " + secret + "}").tls.password())
                .isEqualTo(secret);
    }

    @Test
    void variablesAreValuesWhateverTheyHoldAndCommentsNeedNone() throws IOException {
        ServiceConfig config = read("""
                # root: ${UNSET}
                port: ${PORT}
                bind: ${UNSET:-localhost}
                tls:
                  keyStore: "${AWKWARD}"
                  password: ${AWKWARD}
                """);

        assertThat(config.port).isEqualTo(81);
        assertThat(config.bind).isEqualTo("localhost");
        assertThat(config.tls).isEqualTo(new ServiceConfig.Tls(AWKWARD, AWKWARD));
    }

    @Test
    void fileAsWindowsSavesItReadsLikeACleanOne() throws IOException {
        String yaml = "tokens:\r\n- {name: zoë, role: Admin, secret: x}\r\n\r\nsecurity: {tls: True}\r\n";

        for (ServiceConfig config : List.of(read("\uFEFF" + yaml), read(yaml, UTF_16))) {
            assertThat(config.tokens).containsExactly(new Token("zoë", Token.Role.ADMIN, "x"));
            assertThat(config.security.tls()).isTrue();
        }
        assertThatThrownBy(() -> read(yaml, ISO_8859_1)).hasMessageEndingWith("save the file as UTF-8");
    }

    @Test
    void emptyFileIsRefused() {
        assertThatThrownBy(() -> read("")).hasMessageContaining("has no keys");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            port:                                              | line 1: port has no value
            port: 1\\nport: 2                                  | line 2: port is given twice
            port: 1\\n---\\nport: 2                            | line 2: not valid YAML: but found another document
            port: 80.5                                         | port must be a whole number
            port: ""                                           | port must be a whole number
            Port: 1                                            | there is no key Port; the keys there are bind, connect,
            root: ${UNSET}                                     | line 1: Cannot resolve variable 'UNSET'; set it
            connect: [a, b]                                    | connect must be one text
            maxStreams: 0                                      | maxStreams must be
            tokens: &all [*all]                                | line 1: an alias is inside its own anchor
            tokens: [s3cret]                                   | tokens[0] must be keys and values
            tokens: [{name: a, secret: s3cret}]                | tokens[0].role is missing
            tokens: [{name: a, role: write, secret: s3cret}]   | tokens[0].role must be read or admin
            tokens: [{name: a, role: read, secret: s3cret: x}] | line 1: not valid YAML
            security: {tls: maybe}                             | security.tls must be true or false
            scaling: {a: {coolDown: 30}}                       | scaling.a.coolDown must be a number and a unit
            scaling: {a: {command: run s3cret}}                | scaling.a.command must be a list
            s3cret                                             | the file must be keys and values
            """)
    void mistakeIsNamedAndNoValueIsQuoted(String yaml, String message) {
        assertThatThrownBy(() -> read(yaml.replace("\\n", "\n")))
                .hasMessageContaining("service.yml: " + message)
                .satisfies(error ->
                        assertThat(Throwables.getStackTraceAsString(error)).doesNotContain("s3cret"));
    }

    private ServiceConfig read(String yaml) throws IOException {
        return read(yaml, UTF_8);
    }

    private ServiceConfig read(String yaml, Charset charset) throws IOException {
        Path file = Files.writeString(folder.resolve("service.yml"), yaml, charset);
        return ConfigFile.read(file, Map.of("PORT", "81", "AWKWARD", AWKWARD));
    }
}
