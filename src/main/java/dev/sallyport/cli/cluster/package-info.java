/** What commands do with a cluster, apart from reading the audit. */
package dev.sallyport.cli.cluster;
