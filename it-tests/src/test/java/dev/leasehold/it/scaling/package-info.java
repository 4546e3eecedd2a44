/** Autoscaling with real agent processes, and the runbooks. */
package dev.leasehold.it.scaling;
