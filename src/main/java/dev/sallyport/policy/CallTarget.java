package dev.sallyport.policy;

/** What is called. */
public record CallTarget(String server, String profile, String tool) {}
