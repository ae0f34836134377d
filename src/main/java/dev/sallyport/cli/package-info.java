/** The commands. */
package dev.sallyport.cli;
