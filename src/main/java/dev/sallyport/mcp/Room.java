package dev.sallyport.mcp;

import java.util.concurrent.Semaphore;

/** A share of the kernel's memory. Small things always fit, so that large ones cannot shut ordinary calls out. */
final class Room {
    private static final int ALWAYS_FITS = 16 * 1024;

    private final int size;
    private final Semaphore free;

    Room(int size) {
        this.size = size;
        this.free = new Semaphore(size);
    }

    /** Grows what one holder has from one amount to another. What is larger than the room fits only when that is empty. */
    boolean grow(long from, long to) {
        return free.tryAcquire(counted(to) - counted(from));
    }

    void release(long amount) {
        free.release(counted(amount));
    }

    private int counted(long amount) {
        return Math.clamp(amount - ALWAYS_FITS, 0, size);
    }
}
