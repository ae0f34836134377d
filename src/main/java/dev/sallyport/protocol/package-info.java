/** What the parts send each other: the kernel's configuration, decisions, and the audit. */
package dev.sallyport.protocol;
