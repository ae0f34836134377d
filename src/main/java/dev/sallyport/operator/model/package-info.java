/** Pure functions from resources to the objects of a sandbox, and from those to its status. No cluster is called. */
package dev.sallyport.operator.model;
