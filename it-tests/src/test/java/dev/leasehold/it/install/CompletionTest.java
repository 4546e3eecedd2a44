package dev.leasehold.it.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.it.support.Cli;
import dev.leasehold.it.support.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionTest {
    /** Does what Bash does at a Tab: sets the variables, and calls the function that is registered for the command. */
    private static final String TAB = """
            source "$1"
            COMP_LINE=$2 COMP_POINT=${#2}
            read -ra COMP_WORDS <<<"$2"
            COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            [[ $(complete -p leasehold) =~ -F\\ ([^ ]+) ]] && "${BASH_REMATCH[1]}"
            echo ${COMPREPLY[*]}
            """;

    private static Path script;

    @BeforeAll
    static void writeTheScript(@TempDir Path folder) throws IOException {
        script = Files.writeString(
                folder.resolve("leasehold.bash"),
                Cli.run("completion").succeeded().out());
    }

    @ParameterizedTest
    @CsvSource({
        "leasehold gr, group",
        "leasehold --v, --version",
        "leasehold group des, describe",
        "leasehold partition un, unpin",
        "leasehold group describe orders --j, --json",
        "leasehold join --strategy b, balanced",
        "leasehold consume --from l, latest",
        "leasehold group list --trust-store pom., pom.xml",
        "leasehold server pom., pom.xml"
    })
    void bashCompletesCommandsOptionsAndValues(String typed, String offered) {
        String bash = Programs.require("bash").toString();

        Cli.Result result = Cli.launch(new ProcessBuilder(bash, "-c", TAB, "bash", script.toString(), typed))
                .awaitExit();

        assertThat(result.succeeded().out()).isEqualTo(offered);
    }
}
