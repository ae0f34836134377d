package dev.sallyport.policy;

import java.nio.file.Path;

/** A volume, and the real folder behind it. In a pod the two paths are the same; without one, they differ. */
public record MountedVolume(SandboxPath mountPath, Path folder) {}
