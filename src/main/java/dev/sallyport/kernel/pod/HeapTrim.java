package dev.sallyport.kernel.pod;

/** The serial collector lets promoted garbage grow the heap to its limit, and every sandbox would pay for that. */
final class HeapTrim {
    private static final long SLACK_BYTES = 8L * 1024 * 1024;

    private long trimmed = Runtime.getRuntime().totalMemory();

    void run() {
        long now = Runtime.getRuntime().totalMemory();
        if (now > trimmed + SLACK_BYTES) {
            System.gc();
            trimmed = Runtime.getRuntime().totalMemory();
        }
    }
}
