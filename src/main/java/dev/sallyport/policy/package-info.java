/** Roles, normalisers and rules. It reads the file system, and uses no network, framework or Kubernetes client. */
package dev.sallyport.policy;
