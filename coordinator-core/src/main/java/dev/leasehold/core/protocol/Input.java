package dev.leasehold.core.protocol;

import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.strategy.LoadBalancingStrategy;
import java.time.Duration;

/** Something that the agent observed. */
public sealed interface Input {

    /** The answer to the {@link Effect.Send} with this id. */
    record Replied(long id, Reply reply) implements Input {}

    record Changed(Key<?> key) implements Input {}

    record Disconnected() implements Input {}

    /** The answer to {@link Effect.Decide}. */
    record Decided(LoadBalancingStrategy.Decision decision) implements Input {}

    /** The work wants a position stored; {@code ticket} grows with each position of a lease. */
    record Checkpoint(Grant grant, long ticket, String position) implements Input {}

    record Report(Grant grant, WorkStatus status) implements Input {}

    /** The work wants to give its partition up. */
    record Release(Grant grant) implements Input {}

    /** The work has ended, after {@link Effect.Stop} or {@link Effect.Lose}. */
    record Finished(Grant grant) implements Input {}

    /** Leave the group, giving the work at most this long to end. */
    record Close(Duration timeout) implements Input {}
}
