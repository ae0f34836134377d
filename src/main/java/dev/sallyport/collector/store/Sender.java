package dev.sallyport.collector.store;

/** Who sent entries. It comes from the sender's token, never from what it sent. */
public record Sender(String namespace, String sandbox, String podUid) {}
