/** Translates IronCurtain's files, whose first matching rule wins, into policies whose strictest one does. */
package dev.sallyport.cli.ironcurtain;
