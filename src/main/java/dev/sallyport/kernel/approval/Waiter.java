package dev.sallyport.kernel.approval;

/** Whoever waits for an escalated call. */
public interface Waiter {
    boolean isGone();

    default boolean asksForProgress() {
        return false;
    }

    default void tellOfWait(String message) {}
}
