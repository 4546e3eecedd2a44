package dev.leasehold.zookeeper;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.zookeeper.client.StaticHostProvider;

/** Takes a name's addresses in turn, since one name may stand for a whole ensemble. Thread-safe. */
final class Addresses {
    private final StaticHostProvider.Resolver resolver;
    private final Map<String, Integer> turns = new ConcurrentHashMap<>();
    private final Map<String, Integer> counts = new ConcurrentHashMap<>();
    private final int firstTurn = ThreadLocalRandom.current().nextInt();

    Addresses(StaticHostProvider.Resolver resolver) {
        this.resolver = resolver;
    }

    /** How many servers the name stood for when it was last resolved. */
    int countOf(String host) {
        return counts.getOrDefault(host, 1);
    }

    /** Blocks. It keeps to the family that the JVM prefers, in which each server has an address of its own. */
    InetAddress next(String host) throws UnknownHostException {
        InetAddress[] all = resolver.getAllByName(host);
        List<InetAddress> servers = Arrays.stream(all)
                .filter(address -> address.getAddress().length == all[0].getAddress().length)
                .sorted(Comparator.comparing(InetAddress::getAddress, Arrays::compare))
                .toList();
        counts.put(host, servers.size());
        return servers.get(Math.floorMod(firstTurn + turns.merge(host, 1, Integer::sum), servers.size()));
    }
}
