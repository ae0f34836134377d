package dev.sallyport.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

/** How a sandbox's audit is kept. */
public record AuditSpec(
        @JsonPropertyDescription(
                "Where a call's decision must be stored before the call runs. Collector (the default): in the central store. Spool: on the pod's disk, from where it is shipped.")
        @Nullable
        Durability durability,

        @JsonPropertyDescription("How much may wait for the collector before calls are refused. Default: 256.")
        @Min(1)
        @Max(16384)
        @Nullable
        Integer spoolMebibytes) {}
