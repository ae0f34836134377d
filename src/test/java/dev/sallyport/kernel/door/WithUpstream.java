package dev.sallyport.kernel.door;

import dev.sallyport.testing.MockServer;
import dev.sallyport.testing.WithLocalRun;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;

/** For tests of a door that leads to a mock. */
abstract class WithUpstream extends WithLocalRun {
    static final String SECRET = "secret-7c41e9b05d";

    @AutoClose
    final MockServer upstream = new MockServer();

    final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    static HttpRequest request(String method, String url, String body, String... headers) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url)).method(method, HttpRequest.BodyPublishers.ofString(body));
        return (headers.length == 0 ? request : request.headers(headers)).build();
    }

    HttpResponse<String> send(String method, String url, String body, String... headers) {
        return http.sendAsync(request(method, url, body, headers), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    @AfterEach
    void hangUp() {
        http.shutdownNow();
    }
}
