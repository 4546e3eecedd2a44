/** The store on ZooKeeper. Applications need only {@code ZooKeeperOptions}, which says where it is. */
@NullMarked
package dev.leasehold.zookeeper;

import org.jspecify.annotations.NullMarked;
