package dev.sallyport.policy;

import java.util.List;

/** Where a path really leads. */
sealed interface Resolution {
    /** {@code onDisk} is how a server must spell it; {@code links} are the links that were followed on the way. */
    record Real(SandboxPath path, String onDisk, List<SandboxPath> links) implements Resolution {}

    /** It leads to nothing that a call could be allowed to reach. */
    record Nowhere(String why) implements Resolution {}

    /** The kernel cannot tell where it leads. */
    record Unknown(String why) implements Resolution {}
}
