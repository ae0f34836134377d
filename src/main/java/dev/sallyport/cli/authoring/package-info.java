/** What helps a policy's author: explanations, and drafts of policies and profiles. */
package dev.sallyport.cli.authoring;
