/** The kernel's wiring inside a pod: mounted files, pipes, probes and the fence's canary. */
package dev.sallyport.kernel.pod;
