/** The API for people, and the console. The collector serves them, and so does {@code sallyport console}. */
package dev.sallyport.collector.web;
