package dev.sallyport.cli.files;

/** A resource with the document that it came from. */
public record Located<T>(T resource, YamlDocument document) {}
