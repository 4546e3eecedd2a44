/** Kafka topics, read by manual assignment. Needs {@code org.apache.kafka:kafka-clients} 4. */
@NullMarked
package dev.leasehold.source.kafka;

import org.jspecify.annotations.NullMarked;
