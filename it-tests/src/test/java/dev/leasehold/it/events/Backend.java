package dev.leasehold.it.events;

import dev.leasehold.it.support.KafkaBroker;
import dev.leasehold.it.support.PostgresServer;
import dev.leasehold.it.support.RedisServer;

/** The three real sources. */
enum Backend {
    REDIS,
    POSTGRESQL,
    KAFKA;

    String uri() {
        return switch (this) {
            case REDIS -> RedisServer.shared().uri();
            case POSTGRESQL -> PostgresServer.shared().uri();
            case KAFKA -> KafkaBroker.shared().uri();
        };
    }

    /** Stops the shared server, and starts it again whatever the action does. */
    void duringOutage(Runnable action) {
        switch (this) {
            case REDIS -> RedisServer.shared().stop();
            case POSTGRESQL -> PostgresServer.shared().stop();
            case KAFKA -> KafkaBroker.shared().stop();
        }
        try {
            action.run();
        } finally {
            switch (this) {
                case REDIS -> RedisServer.shared().start();
                case POSTGRESQL -> PostgresServer.shared().start();
                case KAFKA -> KafkaBroker.shared().start();
            }
        }
    }
}
