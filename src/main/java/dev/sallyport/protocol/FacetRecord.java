package dev.sallyport.protocol;

import org.jspecify.annotations.Nullable;

/** One value that policy judged, with its role. The value is absent if the call did not give it. */
public record FacetRecord(String role, @Nullable String value) {}
