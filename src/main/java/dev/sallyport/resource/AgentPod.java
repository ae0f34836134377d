package dev.sallyport.resource;

/** A pod in which a sandbox's agent was seen to start, so that the audit must account for it. */
public record AgentPod(String namespace, String sandbox, String uid) {}
