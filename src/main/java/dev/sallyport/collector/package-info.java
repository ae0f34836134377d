/** The central audit service: who may write and read, over HTTPS. */
package dev.sallyport.collector;
