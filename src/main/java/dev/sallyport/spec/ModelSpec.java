package dev.sallyport.spec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A model provider that the agent reaches through the kernel's gateway. */
public record ModelSpec(
        @JsonPropertyDescription("Anthropic, OpenAI or Google; each at most once.") @Required
        Provider provider,

        @JsonPropertyDescription("One of spec.credentials: the API key.") @Required @Pattern(Patterns.SHORT_NAME)
        String credential,

        @JsonPropertyDescription("The base URL, as the provider's SDK takes it. Default: the provider's own.")
        @Size(max = 2048)
        @Nullable
        String url,

        @JsonPropertyDescription("Model names, in which * is any text. Default: all.") @Size(max = 64)
        List<String> allowedModels,

        @JsonPropertyDescription(
                "Tools and connectors that the provider would run, outside the fence, such as web_search*. A refusal gives the name to list. Default: none.")
        @Size(max = 64)
        List<String> allowedProviderTools,

        @JsonPropertyDescription(
                "Once this many input and output tokens are used, further requests are refused. Default: no limit.")
        @Min(1)
        @Nullable
        Long tokenBudget) {
    /** What the agent has in place of a key. */
    public static final String PLACEHOLDER_KEY = "sallyport-placeholder";

    /** Whose API is spoken. */
    public enum Provider {
        @JsonProperty("Anthropic")
        ANTHROPIC,
        @JsonProperty("OpenAI")
        OPENAI,
        @JsonProperty("Google")
        GOOGLE
    }

    public String urlOrDefault() {
        return requireNonNullElse(
                url,
                switch (provider) {
                    case ANTHROPIC -> "https://api.anthropic.com";
                    case OPENAI -> "https://api.openai.com";
                    case GOOGLE -> "https://generativelanguage.googleapis.com";
                });
    }

    /** Its name in rules and the audit. No server's name has a colon. */
    public String serverName() {
        return "model:" + provider.name().toLowerCase(Locale.ROOT);
    }
}
