package dev.sallyport.spec;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;

/** What an argument means. */
public enum Role {
    @JsonProperty("read-path")
    READ_PATH,
    @JsonProperty("write-path")
    WRITE_PATH,
    @JsonProperty("delete-path")
    DELETE_PATH;

    /** The name that users write. */
    public String written() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
