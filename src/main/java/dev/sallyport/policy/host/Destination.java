package dev.sallyport.policy.host;

import org.jspecify.annotations.Nullable;

/**
 * Where a URL or a git remote leads.
 *
 * @param repository for a git remote, its path without outer slashes and {@code .git}
 * @param certain false if the host's spelling could mean another host to some program
 */
public record Destination(Host host, @Nullable String repository, boolean certain) {}
