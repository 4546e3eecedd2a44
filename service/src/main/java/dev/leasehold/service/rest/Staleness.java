package dev.leasehold.service.rest;

import dev.leasehold.service.view.View;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;

/** Says in every answer how old the view is, while ZooKeeper cannot be reached. */
public final class Staleness implements ContainerResponseFilter {
    private final View view;

    public Staleness(View view) {
        this.view = view;
    }

    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
        Double seconds = view.staleSeconds();
        if (seconds != null) {
            response.getHeaders().putSingle("Leasehold-Stale-Seconds", seconds);
        }
    }
}
