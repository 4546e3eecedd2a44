/** The REST service and its dashboard, against a real ZooKeeper and a real browser. */
package dev.leasehold.it.service;
