/** The doors other than MCP: routes, the model gateway and tunnels. Each request at one passes the coordinator. */
package dev.sallyport.kernel.door;
