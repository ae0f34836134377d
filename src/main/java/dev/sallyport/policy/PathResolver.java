package dev.sallyport.policy;

import java.util.List;
import java.util.Optional;

/** Resolves paths through links, as a program that mounts these volumes would. */
public final class PathResolver {
    private final List<MountedVolume> volumes;

    /** Relative paths start at the first volume. */
    public PathResolver(List<MountedVolume> volumes) {
        this.volumes = List.copyOf(volumes);
    }

    Resolution resolve(String path) {
        Optional<String> fault = PathSpelling.fault(path);
        if (fault.isPresent()) {
            return new Resolution.Nowhere(fault.get());
        }
        if (volumes.isEmpty()) {
            return new Resolution.Nowhere("names a file, and this server has no volume");
        }
        return new PathWalk(volumes).resolve(path);
    }
}
