package dev.sallyport.protocol;

import dev.sallyport.spec.Role;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One value that policy judged.
 *
 * @param value absent if the call did not give it
 * @param at a JSON Pointer to its place in the arguments
 */
public record FacetRecord(
        Role role,
        @Nullable String value,
        String at,
        @Nullable Boolean recursive,
        @Nullable Boolean ignoreCase) {
    public FacetRecord withValue(UnaryOperator<String> change) {
        return new FacetRecord(role, value == null ? null : change.apply(value), at, recursive, ignoreCase);
    }
}
