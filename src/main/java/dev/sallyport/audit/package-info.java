/** The audit's chain, its way from the kernel's disk to the collector, and the check that nothing was changed. */
package dev.sallyport.audit;
