/** Sources and event processors against real Redis, PostgreSQL, Kafka and ZooKeeper. */
package dev.leasehold.it.events;
