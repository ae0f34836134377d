/** The Model Context Protocol's wire: Streamable HTTP towards the agent, stdio towards servers. It knows no policy. */
package dev.sallyport.mcp;
