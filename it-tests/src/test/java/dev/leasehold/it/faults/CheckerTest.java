package dev.leasehold.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CheckerTest {
    private static final String A = "acquired 1 0 5 0:0\nvalid 1 100 101\nstored 1 7 150\nvalid 1 200 201\n";

    @Test
    void acceptsAnOrderlyHandoff() {
        assertThat(judge(A, "acquired 1 0 6 5:7\nvalid 1 202 203")).isEmpty();
    }

    @Test
    void acceptsAStartFromAPositionWhoseAcknowledgementWasLost() {
        assertThat(judge(A, "acquired 1 0 6 5:8\nvalid 1 202 203")).isEmpty();
    }

    @Test
    void acceptsALookThatWasFrozenBeforeItReadTheClockAgain() {
        assertThat(judge(A + "valid 1 201 900", "acquired 1 0 6 5:7\nvalid 1 202 203"))
                .isEmpty();
    }

    @Test
    void judgesEachPartitionByItself() {
        assertThat(judge(A, "acquired 1 1 5 0:0\nvalid 1 150 151")).isEmpty();
    }

    @Test
    void reportsAnOverlapOfOneNanosecond() {
        assertThat(judge(A, "acquired 1 0 6 5:7\nvalid 1 198 199"))
                .singleElement()
                .asString()
                .startsWith("overlap: a's lease on partition 0 with token 5 was valid 1 ns after b's");
    }

    @Test
    void reportsALeaseThatRevivesAfterItsSuccessorHasEnded() {
        assertThat(judge(A + "valid 1 900 901", "acquired 1 0 6 5:7\nvalid 1 300 301"))
                .singleElement()
                .asString()
                .startsWith("overlap");
    }

    @Test
    void reportsATokenThatGoesBack() {
        assertThat(judge(A, "acquired 1 0 4 5:7\nvalid 1 300 301"))
                .singleElement()
                .asString()
                .startsWith("token went back: b's lease on partition 0 with token 4 came after a's");
    }

    @Test
    void reportsATokenThatIsUsedTwice() {
        assertThat(judge(A, "acquired 1 0 5 5:7\nvalid 1 300 301"))
                .singleElement()
                .asString()
                .startsWith("token repeated");
    }

    @Test
    void reportsAStartFromBeforeAnAcknowledgedCheckpoint() {
        assertThat(judge(A, "acquired 1 0 6 5:6\nvalid 1 300 301"))
                .singleElement()
                .asString()
                .startsWith("checkpoint lost: a's lease on partition 0 with token 5 stored 5:7");
    }

    @Test
    void reportsAFormerOwnerThatOverwritesItsSuccessorsCheckpoint() {
        assertThat(judge(A + "acquired 2 0 7 5:9", "acquired 1 0 6 5:7\nvalid 1 300 301\nstored 1 2 310"))
                .singleElement()
                .asString()
                .startsWith("checkpoint lost: b's");
    }

    private static List<String> judge(String journalOfA, String journalOfB) {
        Checker checker = new Checker();
        journalOfA.lines().forEach(line -> checker.read("a", line));
        journalOfB.lines().forEach(line -> checker.read("b", line));
        return checker.violations();
    }
}
