/** Turns kernels' requests into ToolApprovals, tells people of them, and returns their verdicts. */
package dev.sallyport.collector.approval;
