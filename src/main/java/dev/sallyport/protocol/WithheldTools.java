package dev.sallyport.protocol;

import dev.sallyport.spec.ToolVersion;
import java.util.List;

/** The tools that a running kernel withholds. */
public record WithheldTools(String namespace, String sandbox, String podUid, List<ToolVersion> tools) {
    /** The collector's answer, for every kernel that withholds any. */
    public record All(List<WithheldTools> items) {}
}
