package dev.leasehold.service;

import com.codahale.metrics.MetricRegistry;
import com.codahale.metrics.health.HealthCheckRegistry;
import dev.leasehold.admin.Admin;
import dev.leasehold.core.store.Store;
import dev.leasehold.service.access.AccessFilter;
import dev.leasehold.service.access.BodyLimit;
import dev.leasehold.service.monitoring.HealthResource;
import dev.leasehold.service.monitoring.MetricsResource;
import dev.leasehold.service.monitoring.Traffic;
import dev.leasehold.service.problem.JsonBodies;
import dev.leasehold.service.problem.Problems;
import dev.leasehold.service.rest.BackupResource;
import dev.leasehold.service.rest.CheckpointsResource;
import dev.leasehold.service.rest.EventsResource;
import dev.leasehold.service.rest.GroupsResource;
import dev.leasehold.service.rest.LifecycleResource;
import dev.leasehold.service.rest.OpenApiResource;
import dev.leasehold.service.rest.OperationsResource;
import dev.leasehold.service.rest.PartitionsResource;
import dev.leasehold.service.rest.QueryCheck;
import dev.leasehold.service.rest.SessionResource;
import dev.leasehold.service.rest.Staleness;
import dev.leasehold.service.rest.Streams;
import dev.leasehold.service.scaling.Autoscaler;
import dev.leasehold.service.scaling.ScalingResource;
import dev.leasehold.service.view.View;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.jersey.validation.Validators;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.eclipse.jetty.server.Server;
import org.glassfish.jersey.server.ServerProperties;

/** A running instance of the service. It holds no state of its own, so any number can serve one ensemble. */
public final class Service implements AutoCloseable {
    /** It logs a stack trace whenever a client leaves a stream. Held here, or its level would be collected with it. */
    private static final Logger RESPONDER = Logger.getLogger("org.glassfish.jersey.server.ServerRuntime$Responder");

    static {
        RESPONDER.setLevel(Level.OFF);
    }

    private final Listener listener;
    private final View view;
    private final Admin admin;
    private final Autoscaler autoscaler;
    private final Server server;

    private Service(ServiceConfig config, Store.Connector store, List<Object> extraResources) {
        listener = new Listener(config);
        AccessFilter access = new AccessFilter(config.tokens);
        view = new View(store);
        admin = Admin.connect(store);
        try {
            autoscaler = new Autoscaler(config.scaling, admin, view::current);
        } catch (IllegalArgumentException e) {
            view.close();
            admin.close();
            throw e;
        }
        Environment environment = new Environment(
                "leasehold",
                JsonBodies.mapper(),
                Validators.newValidatorFactory(),
                new MetricRegistry(),
                Service.class.getClassLoader(),
                new HealthCheckRegistry(),
                new Configuration());
        Streams streams = new Streams(view, config.maxStreams);
        Traffic traffic = new Traffic();
        List<Object> resources = new ArrayList<>(List.of(
                new GroupsResource(view, streams),
                new PartitionsResource(view),
                new ScalingResource(autoscaler),
                new EventsResource(view, streams),
                new LifecycleResource(view, admin),
                new OperationsResource(view, admin),
                new CheckpointsResource(view, store),
                new BackupResource(view, admin),
                new SessionResource(!extraResources.isEmpty()),
                new HealthResource(view),
                new MetricsResource(view, streams, traffic)));
        resources.addAll(extraResources);
        resources.forEach(environment.jersey()::register);
        environment.jersey().register(new OpenApiResource(resources));
        environment.jersey().register(new DashboardResource());
        environment.jersey().register(new Problems());
        environment.jersey().register(new BodyLimit());
        environment.jersey().register(new QueryCheck());
        environment.jersey().register(new Staleness(view));
        environment
                .jersey()
                .property(ServerProperties.OUTBOUND_CONTENT_LENGTH_BUFFER, 0); // Or events would wait in it.
        environment.jersey().property(ServerProperties.WADL_FEATURE_DISABLE, true);
        environment.servlets().addFilter("access", access).addMappingForUrlPatterns(null, false, "/*");
        server = listener.build(environment);
        server.setRequestLog(traffic);
    }

    /**
     * Starts an instance, whether or not ZooKeeper answers.
     *
     * @param extraResources the demo's resources, if this is the demo
     * @throws IllegalArgumentException if the configuration is illegal or unsafe
     * @throws IOException if it cannot listen
     */
    public static Service start(ServiceConfig config, Store.Connector store, Object... extraResources)
            throws IOException {
        Service service = new Service(config, store, List.of(extraResources));
        service.view.start();
        try {
            service.server.start();
        } catch (Exception e) {
            service.close();
            throw service.listener.explain(e);
        }
        service.autoscaler.start();
        return service;
    }

    /** Where it listens, such as {@code http://127.0.0.1:8080/}. */
    public URI uri() {
        return listener.uri(server);
    }

    @Override
    public void close() throws IOException {
        autoscaler.close();
        view.close(); // Ends the streams, which the server would otherwise wait for.
        try (admin) {
            server.stop();
        } catch (Exception e) {
            throw new IOException("the service did not stop cleanly: " + e, e);
        }
    }
}
