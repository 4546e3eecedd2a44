/** The demo: real agents on a real ZooKeeper in this process, a flow of made-up events, and controls to disturb them. */
@NullMarked
package dev.leasehold.demo;

import org.jspecify.annotations.NullMarked;
