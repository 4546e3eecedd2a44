/** For testing event handlers without ZooKeeper or a broker: see {@code TestGroup}. */
@NullMarked
package dev.leasehold.testkit;

import org.jspecify.annotations.NullMarked;
