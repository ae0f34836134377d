/** Sends the audit on to a SIEM, at least once. */
package dev.sallyport.collector.sink;
