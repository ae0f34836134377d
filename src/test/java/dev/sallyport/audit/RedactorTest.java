package dev.sallyport.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sallyport.text.Json;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class RedactorTest {
    private static final String SECRET = "s3cr/et+\"key\" 0123";

    private final Redactor redactor = new Redactor();

    @Test
    void masksTheUsualEncodings() {
        redactor.learn((SECRET + "\n").getBytes(UTF_8));

        assertThat(List.of(SECRET, Json.text(SECRET), URLEncoder.encode(SECRET, UTF_8)))
                .map(redactor::mask)
                .containsExactly("[REDACTED]", "\"[REDACTED]\"", "[REDACTED]");
        assertThat(List.of("a:", "ab:", "abc:"))
                .map(user -> redactor.mask(Base64.getEncoder().encodeToString((user + SECRET).getBytes(UTF_8))))
                .allMatch(masked -> masked.contains(Redactor.MASK));
    }

    @Test
    void leavesNoPartOfOverlappingCredentials() {
        redactor.learn("abcdefgh".getBytes(UTF_8));
        redactor.learn("efghijkl".getBytes(UTF_8));

        assertThat(redactor.mask("<abcdefghijkl>")).isEqualTo("<[REDACTED]>");
    }

    @Test
    void masksBeforeArgumentsAreCut() {
        redactor.learn(SECRET.getBytes(UTF_8));

        RecordedArguments recorded = RecordedArguments.of(
                Json.object().put("text", "x".repeat(RecordedArguments.Limits.FOR_CALL.text() - 8) + SECRET), redactor);

        assertThat(recorded.arguments().toString()).doesNotContain("s3cr");
    }
}
