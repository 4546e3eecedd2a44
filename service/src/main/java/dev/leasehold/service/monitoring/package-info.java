/** What monitoring systems read: probes and Prometheus metrics. */
@NullMarked
package dev.leasehold.service.monitoring;

import org.jspecify.annotations.NullMarked;
