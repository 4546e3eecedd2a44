package dev.leasehold.service;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.leasehold.service.problem.Problems;
import io.dropwizard.core.server.DefaultServerFactory;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.jetty.HttpConnectorFactory;
import io.dropwizard.jetty.HttpsConnectorFactory;
import io.dropwizard.request.logging.LogbackAccessRequestLogFactory;
import io.dropwizard.util.DataSize;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.eclipse.jetty.server.NetworkConnector;
import org.eclipse.jetty.server.Server;

/** The service's one port. Dropwizard's admin port, with its tasks, is never opened. */
final class Listener {
    private static final DataSize BUFFER = DataSize.kibibytes(128);

    private final ServiceConfig config;
    private final InetAddress address;

    Listener(ServiceConfig config) {
        this.config = config;
        checkArgument(config.port >= 0 && config.port <= 65_535, "a port is from 0 to 65535, not %s", config.port);
        try {
            address = InetAddress.getByName(config.bind);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("cannot bind to \"" + config.bind + "\": no such host", e);
        }
        checkArgument(
                address.isLoopbackAddress() || !config.tokens.isEmpty(),
                "refusing to listen on %s without tokens; add tokens to the configuration, or bind to 127.0.0.1",
                config.bind);
        if (config.tls != null) {
            checkArgument(
                    Files.isReadable(Path.of(config.tls.keyStore())),
                    "cannot read the key store %s",
                    config.tls.keyStore());
        }
    }

    Server build(Environment environment) {
        HttpConnectorFactory connector = config.tls == null ? new HttpConnectorFactory() : secure(config.tls);
        connector.setBindHost(address.getHostAddress());
        connector.setPort(config.port);
        // Jetty writes one buffer at a time, and its 32 KiB take three system calls for each slice of a document.
        connector.setOutputBufferSize(BUFFER);
        connector.setMaxBufferPoolSize(BUFFER);
        LogbackAccessRequestLogFactory noRequestLog = new LogbackAccessRequestLogFactory();
        noRequestLog.setAppenders(List.of());
        DefaultServerFactory factory = new DefaultServerFactory();
        factory.setApplicationConnectors(List.of(connector));
        factory.setAdminConnectors(List.of());
        factory.setRequestLogFactory(noRequestLog);
        factory.setRegisterDefaultExceptionMappers(false);
        factory.getGzipFilterFactory().setEnabled(false); // Large answers come compressed from the view.
        factory.setShutdownGracePeriod(io.dropwizard.util.Duration.seconds(0));
        factory.configure(environment);
        Server server = factory.build(environment);
        server.setStopAtShutdown(false);
        server.setErrorHandler(Problems::answerForJetty);
        environment.getApplicationContext().setErrorHandler(Problems::answerForJetty);
        return server;
    }

    URI uri(Server server) {
        int port = ((NetworkConnector) server.getConnectors()[0]).getLocalPort();
        String host = address.isAnyLocalAddress() ? "localhost" : config.bind;
        return URI.create((config.tls == null ? "http://" : "https://") + HostAndPort.fromParts(host, port) + "/");
    }

    IOException explain(Exception failure) {
        Throwable cause = Throwables.getRootCause(failure);
        String why = cause instanceof BindException
                ? String.valueOf(cause.getMessage()).toLowerCase(Locale.ROOT) + "; choose another with --port"
                : String.valueOf(failure.getMessage());
        return new IOException("cannot listen on " + config.bind + " port " + config.port + ": " + why, failure);
    }

    private static HttpConnectorFactory secure(ServiceConfig.Tls tls) {
        HttpsConnectorFactory connector = new HttpsConnectorFactory();
        connector.setKeyStorePath(tls.keyStore());
        connector.setKeyStorePassword(tls.password());
        // Probes and scrapers come by IP address, which no certificate names.
        connector.setDisableSniHostCheck(true);
        return connector;
    }
}
