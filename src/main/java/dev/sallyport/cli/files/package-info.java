/** Reads resources from YAML files as the API server would take them, with errors that name file and line. */
package dev.sallyport.cli.files;
