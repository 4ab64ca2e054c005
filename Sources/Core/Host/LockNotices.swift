import Synchronization

/// Tells whichever front end has the screen that another program is keeping the library locked.
package final class LockNotices: Sendable {
    private let show = Mutex<(@Sendable (String) -> Void)?>(nil)

    /// Replaces whoever was being told.
    package func send(to show: @escaping @Sendable (String) -> Void) { self.show.withLock { $0 = show } }

    @Sendable func post() { show.withLock { $0 }?("Waiting for another program to finish writing to the library…") }
}
