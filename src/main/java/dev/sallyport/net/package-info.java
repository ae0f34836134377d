/** The way from a kernel or the collector to hosts outside the installation. */
package dev.sallyport.net;
