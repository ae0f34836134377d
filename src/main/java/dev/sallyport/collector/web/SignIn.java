package dev.sallyport.collector.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sallyport.net.Outside;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * OpenID Connect's code flow, with PKCE. The ID token that it yields is shown to Kubernetes like any other token, so
 * the API server must trust the same issuer, and the collector vouches for nobody.
 */
public record SignIn(String issuer, String clientId, String scopes, Path secretFile, Outside outside) {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int MAX_ANSWER_BYTES = 256 * 1024;

    public record Offer(String authorizationEndpoint, String clientId, String scopes) {}

    public record Code(String code, String verifier, String redirectUri) {}

    public record Token(String token) {}

    public Offer offer() throws IOException, InterruptedException, InvalidInputException {
        return new Offer(endpoint("authorization_endpoint"), clientId, scopes);
    }

    public Token redeem(Code code) throws IOException, InterruptedException, InvalidInputException {
        String form = Map.of(
                        "grant_type",
                        "authorization_code",
                        "code",
                        code.code(),
                        "code_verifier",
                        code.verifier(),
                        "redirect_uri",
                        code.redirectUri(),
                        "client_id",
                        clientId)
                .entrySet()
                .stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(endpoint("token_endpoint")))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(form));
        if (Files.exists(secretFile)) {
            String pair = URLEncoder.encode(clientId, UTF_8) + ":"
                    + URLEncoder.encode(Files.readString(secretFile).strip(), UTF_8);
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
        }
        return new Token(member(request.build(), "id_token"));
    }

    private String endpoint(String name) throws IOException, InterruptedException, InvalidInputException {
        String url = member(
                HttpRequest.newBuilder(URI.create(issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration"))
                        .build(),
                name);
        if (!url.startsWith("https://") && !(issuer.startsWith("http://") && url.startsWith("http://"))) {
            throw new IOException("the identity provider's " + name + " is not an https URL");
        }
        return url;
    }

    private String member(HttpRequest request, String name)
            throws IOException, InterruptedException, InvalidInputException {
        HttpResponse<byte[]> response = outside.fetch(request, TIMEOUT, MAX_ANSWER_BYTES);
        String value = response.statusCode() == 200
                ? Json.parse(response.body()).path(name).textValue()
                : null;
        if (value == null) {
            throw new ApiException(
                    401, "the identity provider answered with status " + response.statusCode() + ", and no " + name);
        }
        return value;
    }
}
