/** The audit store. It needs no framework, so a local run uses the same code as the collector. */
package dev.sallyport.collector.store;
