/** Runs a sandbox without a cluster: the same kernel and store, with child processes for containers. */
package dev.sallyport.cli.local;
