/** Plain records for what users write. Their annotations become the schemas and descriptions in {@code crds/}. */
package dev.sallyport.spec;
