/** Hosts, URLs and git remotes, each with one reading. Nothing here looks a name up. */
package dev.sallyport.policy.host;
