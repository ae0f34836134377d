/** The one door: it judges, records and forwards each call. The same code runs in a pod and in a local run. */
package dev.sallyport.kernel;
