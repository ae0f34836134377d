/** How text from outside is read and shown: strict JSON, digests, and terminal-safe strings. Every part may use it. */
package dev.sallyport.text;
