package dev.leasehold.bench.contender;

import dev.leasehold.bench.ownership.Recorder.Seat;
import org.apache.helix.NotificationContext;
import org.apache.helix.model.Message;
import org.apache.helix.participant.statemachine.StateModel;
import org.apache.helix.participant.statemachine.StateModelInfo;
import org.apache.helix.participant.statemachine.Transition;

/** One partition at one participant, which owns it while it is LEADER. Helix calls the transitions by reflection. */
@StateModelInfo(
        initialState = "OFFLINE",
        states = {"LEADER", "STANDBY"})
public final class HelixPartition extends StateModel {
    private final Seat seat;
    private final int partition;

    HelixPartition(Seat seat, int partition) {
        this.seat = seat;
        this.partition = partition;
    }

    @Transition(from = "STANDBY", to = "LEADER")
    public void lead(Message message, NotificationContext context) {
        seat.acquired(partition);
    }

    @Transition(from = "LEADER", to = "STANDBY")
    public void stepDown(Message message, NotificationContext context) {
        seat.released(partition);
    }

    @Transition(from = "OFFLINE", to = "STANDBY")
    public void standBy(Message message, NotificationContext context) {}

    @Transition(from = "STANDBY", to = "OFFLINE")
    public void goOffline(Message message, NotificationContext context) {}

    @Transition(from = "OFFLINE", to = "DROPPED")
    public void drop(Message message, NotificationContext context) {}

    /** Called on a disconnect and on a new session. */
    @Override
    public void reset() {
        seat.released(partition);
    }
}
