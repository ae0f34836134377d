package dev.sallyport.kernel.pod;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Measures the fence. Its rules refuse the kernel's group one port, so a connection to it shows them missing. */
public final class FenceCanary {
    private static final int TIMEOUT_MILLIS = 2000;

    private FenceCanary() {}

    /** True only if a connection to an ordinary port works, and one to a listener on {@code port} is refused. */
    public static boolean isFenced(int port) throws IOException {
        try (ServerSocket canary = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
                ServerSocket control = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return accepts(control) && !accepts(canary);
        }
    }

    private static boolean accepts(ServerSocket listener) throws IOException {
        try (Socket socket = new Socket()) {
            socket.connect(listener.getLocalSocketAddress(), TIMEOUT_MILLIS);
            return true;
        } catch (ConnectException e) {
            return false;
        }
    }
}
