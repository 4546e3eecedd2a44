package dev.leasehold.testkit;

import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A connection to a store that can be cut. While it is, requests go unanswered, as on a real network. */
final class Line implements Store.Connector {
    private final Store.Connector store;
    private final List<Consumer<Reply>> unanswered = new ArrayList<>();
    private boolean cut;

    Line(Store.Connector store) {
        this.store = store;
    }

    synchronized void cut() {
        cut = true;
    }

    synchronized void restore() {
        cut = false;
        loseUnanswered();
    }

    private synchronized void loseUnanswered() {
        List<Consumer<Reply>> lost = List.copyOf(unanswered);
        unanswered.clear();
        lost.forEach(onReply -> onReply.accept(new Reply.Lost("the test cut the connection")));
    }

    private synchronized boolean swallows(Consumer<Reply> onReply) {
        return cut && unanswered.add(onReply);
    }

    @Override
    public Store connect(Store.Observer observer, Duration longestPause) {
        Store connection = store.connect(observer, longestPause);
        return new Store() {
            @Override
            public void submit(GroupRef group, Request request, Consumer<Reply> onReply) {
                if (!swallows(onReply)) {
                    connection.submit(group, request, onReply);
                }
            }

            @Override
            public void reconnect() {
                loseUnanswered();
                connection.reconnect();
            }

            @Override
            public void close() {
                connection.close();
            }
        };
    }

    @Override
    public String toString() {
        return "the test group's store";
    }
}
