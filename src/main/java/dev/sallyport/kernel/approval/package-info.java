/** Holds an escalated call until a person, an earlier approval or the auto-approver has answered it. */
package dev.sallyport.kernel.approval;
