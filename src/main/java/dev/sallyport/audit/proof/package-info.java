/** What the collector signs, and how an export is checked against it. docs/evidence.md has the formats. */
package dev.sallyport.audit.proof;
