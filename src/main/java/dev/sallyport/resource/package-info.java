/** The custom resources. {@code crds/} is generated from these. */
package dev.sallyport.resource;
