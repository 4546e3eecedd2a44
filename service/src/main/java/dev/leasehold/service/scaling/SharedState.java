package dev.leasehold.service.scaling;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.leasehold.admin.GroupAdmin;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.json.Json;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What the instances of the service agree on for one group, as it is kept in ZooKeeper.
 *
 * @param applied the number that the command last succeeded with; null while it runs, and after a failure
 * @param run names the run of the command that is under way, or null
 * @param error how the command's last run failed, or null
 */
record SharedState(
        int format,
        @Nullable Decision decision,
        @Nullable Integer applied,
        @Nullable String run,
        @Nullable String error) {
    private static final int FORMAT = 1;
    private static final ObjectMapper MAPPER = new ObjectMapper();

    /** Changes the state by compare-and-set. The function may be called again, also with its own result. */
    static SharedState update(GroupAdmin group, UnaryOperator<SharedState> change) {
        return parse(group.updateScalingState(text -> Json.text(change.apply(parse(text)))));
    }

    SharedState with(Decision next) {
        return new SharedState(format, next, applied, run, error);
    }

    SharedState withCommand(@Nullable Integer applied, @Nullable String run, @Nullable String error) {
        return new SharedState(format, decision, applied, run, error);
    }

    private static SharedState parse(String text) {
        if (text.isEmpty()) {
            return new SharedState(FORMAT, null, null, null, null);
        }
        try {
            JsonNode stored = MAPPER.readTree(text);
            if (stored.path("format").asInt() != FORMAT) {
                throw new LeaseholdException(
                        LeaseholdException.Kind.UNREADABLE,
                        "the stored scaling decision is in a newer format; upgrade Leasehold");
            }
            return MAPPER.treeToValue(stored, SharedState.class);
        } catch (JsonProcessingException e) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.UNREADABLE, "the stored scaling decision is damaged", e);
        }
    }
}
