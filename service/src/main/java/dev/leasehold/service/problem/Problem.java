package dev.leasehold.service.problem;

import dev.leasehold.json.Json;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.eclipse.jetty.http.HttpStatus;

/**
 * The body of every error.
 *
 * @param detail the cause, in words fit to show to a person
 */
public record Problem(String title, int status, String detail) {
    public static final String MEDIA_TYPE = "application/problem+json";

    public static Problem of(int status, String detail) {
        return new Problem(HttpStatus.getMessage(status), status, detail);
    }

    public void send(HttpServletResponse response) throws IOException {
        response.setStatus(status);
        response.setContentType(MEDIA_TYPE);
        response.getOutputStream().write(Json.bytes(this));
    }
}
