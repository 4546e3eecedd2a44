package dev.leasehold.zookeeper;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.net.Socket;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.common.ClientX509Util;
import org.apache.zookeeper.common.X509Exception;
import org.apache.zookeeper.common.X509Util;

/** TLS for a {@link Probe}, set up as ZooKeeper's client will set it up, which never tells why a handshake failed. */
final class Tls {
    /** Long enough not to open the stores for every attempt, and short enough to notice a renewed certificate. */
    private static final Duration RELOAD = Duration.ofSeconds(10);

    private record Setup(SSLContext context, boolean checksNames) {}

    private final Supplier<Setup> setup;

    Tls(Security security) {
        setup = Suppliers.memoizeWithExpiration(() -> load(security.clientConfig()), RELOAD);
    }

    /** @throws IllegalStateException if the settings or the stores are unusable */
    Socket secure(Socket plain, String host) throws IOException {
        Setup current = setup.get();
        SSLSocket socket =
                (SSLSocket) current.context().getSocketFactory().createSocket(plain, host, plain.getPort(), true);
        if (current.checksNames()) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
        }
        socket.startHandshake();
        return socket;
    }

    /** What a connection that broke says about the set-up. */
    static Obstacle explain(IOException error) {
        List<Throwable> causes = Throwables.getCausalChain(error);
        if (causes.stream().anyMatch(CertificateException.class::isInstance)) {
            return new Obstacle(
                    "the server's TLS certificate is not trusted ("
                            + Throwables.getRootCause(error).getMessage()
                            + "); check the trust store and the host name",
                    true);
        } else if (error instanceof SSLException
                && String.valueOf(error.getMessage()).contains("fatal alert")) {
            return new Obstacle(
                    "the server refused the TLS handshake (" + error.getMessage() + "); check the key store", true);
        }
        return new Obstacle(
                "the server hung up, so it has no quorum, wants another client certificate, or has no TLS on this port",
                false);
    }

    private static Setup load(ZKClientConfig config) {
        try (X509Util x509 = new ClientX509Util()) {
            boolean checksNames = x509.isServerHostnameVerificationEnabled(config);
            if (checksNames && !X509Util.getFipsMode(config) && config.getProperty(Security.TRUST_STORE) == null) {
                throw new IllegalStateException("with zookeeper.fips-mode=false, ZooKeeper's client checks the server's"
                        + " name only if it has a trust store; give it one");
            }
            return new Setup(x509.createSSLContext(config), checksNames);
        } catch (X509Exception | IllegalArgumentException e) {
            throw new IllegalStateException(
                    "cannot set up TLS: " + Throwables.getRootCause(e).getMessage(), e);
        }
    }
}
