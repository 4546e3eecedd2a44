package dev.leasehold.service.access;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.net.InetAddresses;
import dev.leasehold.service.problem.Problem;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.Principal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Guards every route by one rule, so that a new one cannot be left open: reading takes a token, and any method but GET
 * and HEAD takes an admin token. Without tokens, only a page of the service's own on this machine gets in.
 */
public final class AccessFilter extends HttpFilter {
    private static final long serialVersionUID = 1L;
    private static final Logger AUDIT = LoggerFactory.getLogger("dev.leasehold.audit");
    private static final Pattern PUBLIC = Pattern.compile("/|/health/(live|ready)|/assets/[a-z-]+\\.[a-z]+");
    private static final Pattern SECRET = Pattern.compile("[!-~]{16,}");
    private static final String BEARER = "Bearer ";

    /** By the hash of the secret, so that the time of a look-up says nothing about any secret. */
    private final transient Map<HashCode, Caller> callers = new HashMap<>();

    public AccessFilter(List<Token> tokens) {
        for (Token token : tokens) {
            checkArgument(
                    !token.name().isBlank() && token.name().length() <= 64, "a token's name has 1 to 64 characters");
            checkArgument(
                    SECRET.matcher(token.secret()).matches(),
                    "the secret of token \"%s\" needs at least 16 ASCII characters, and no spaces",
                    token.name());
            Caller twin = callers.put(hash(token.secret()), new Caller(token.name(), token.role()));
            checkArgument(twin == null, "token \"%s\" has the same secret as another", token.name());
        }
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        response.setHeader("X-Content-Type-Options", "nosniff");
        response.setHeader(
                "Content-Security-Policy",
                "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'");
        response.setHeader("Cache-Control", "private, no-cache");
        boolean reads = request.getMethod().equals("GET") || request.getMethod().equals("HEAD");
        Caller caller = callers.isEmpty() ? Caller.LOCAL : bearer(request);
        String foreign = callers.isEmpty() ? foreignPart(request) : null;
        if (foreign != null) {
            Problem.of(403, foreign + " is refused while no tokens are configured")
                    .send(response);
        } else if (reads && PUBLIC.matcher(request.getRequestURI()).matches()) {
            chain.doFilter(request, response);
        } else if (caller == null) {
            response.setHeader("WWW-Authenticate", "Bearer realm=\"leasehold\"");
            Problem.of(
                            401,
                            request.getHeader("Authorization") == null
                                    ? "send a token in the header \"Authorization: Bearer TOKEN\""
                                    : "the token is not known here")
                    .send(response);
        } else if (!reads && caller.role() != Token.Role.ADMIN) {
            Problem.of(403, "token \"" + caller.name() + "\" can only read; this needs an admin token")
                    .send(response);
        } else {
            chain.doFilter(as(caller, request), response);
        }
        if (!reads && caller != null) {
            String query = request.getQueryString() == null ? "" : "?" + request.getQueryString();
            AUDIT.info(
                    "{} from {}: {} {}{} {}-> {}",
                    caller.name(),
                    request.getRemoteAddr(),
                    request.getMethod(),
                    request.getRequestURI(),
                    query,
                    BodyLimit.excerpt(request),
                    response.getStatus());
        }
    }

    private @Nullable Caller bearer(HttpServletRequest request) {
        String header = Strings.nullToEmpty(request.getHeader("Authorization"));
        return header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                ? callers.get(hash(header.substring(BEARER.length()).strip()))
                : null;
    }

    /** A page elsewhere can make a browser call loopback: it shows in the Origin, or after DNS rebinding in the Host. */
    private static @Nullable String foreignPart(HttpServletRequest request) {
        String host = request.getServerName();
        if (!host.equalsIgnoreCase("localhost")
                && !(InetAddresses.isUriInetAddress(host)
                        && InetAddresses.forUriString(host).isLoopbackAddress())) {
            return "the foreign Host \"" + host + "\"";
        }
        String origin = request.getHeader("Origin");
        return origin == null || origin.equalsIgnoreCase(request.getScheme() + "://" + request.getHeader("Host"))
                ? null
                : "the foreign Origin \"" + origin + "\"";
    }

    private static HttpServletRequest as(Caller caller, HttpServletRequest request) {
        return new HttpServletRequestWrapper(request) {
            @Override
            public Principal getUserPrincipal() {
                return caller;
            }
        };
    }

    private static HashCode hash(String secret) {
        return Hashing.sha256().hashString(secret, UTF_8);
    }
}
