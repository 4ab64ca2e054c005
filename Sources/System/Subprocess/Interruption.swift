import Dispatch
import Glibc
import Synchronization

/// Ends the process tidily on Ctrl-C and its kin: children are stopped and the terminal is put back.
///
/// Nothing need be saved, because every change is a transaction or an atomic write.
package enum Interruption {
    private static let cleanUp = Mutex<(@Sendable () -> Void)?>(nil)
    private static let sources = Mutex<[any DispatchSourceSignal]>([])
    /// While a pager or an editor has the terminal, Ctrl-C and Ctrl-\ are meant for it.
    static let isLentOut = Atomic(false)

    /// Call once, at start-up.
    ///
    /// - Parameter stop: Is called for SIGINT and SIGTERM in place of dying, by a program whose usual end that is.
    package static func install(stoppingBy stop: (@Sendable () -> Void)? = nil) {
        // A closed pipe and a file-size limit then show as errors from `write`.
        signal(SIGPIPE, SIG_IGN)
        signal(SIGXFSZ, SIG_IGN)
        sources.withLock { sources in
            for number in [SIGINT, SIGQUIT, SIGTERM, SIGHUP] {
                // Under nohup the signal is already ignored, and should stay so.
                let wasIgnored = unsafeBitCast(signal(number, SIG_IGN), to: Int.self) == 1
                let handler = number == SIGINT || number == SIGTERM ? stop : nil
                if wasIgnored, handler == nil { continue }
                let source = DispatchSource.makeSignalSource(signal: number, queue: DispatchQueue(label: "agg.signal"))
                source.setEventHandler { (handler ?? { end(by: number) })() }
                source.activate()
                sources.append(source)
            }
        }
    }

    /// Leaves the signals as a program that takes this one's place expects to find them.
    static func uninstall() {
        for number in sources.withLock({ $0.map(\.handle) }) { signal(Int32(number), SIG_DFL) }
        unblockSignals()
    }

    /// Sets what must be undone if the process is interrupted.
    package static func setCleanUp(_ work: (@Sendable () -> Void)?) { cleanUp.withLock { $0 = work } }

    private static func end(by number: Int32) {
        let isFromKeyboard = number == SIGINT || number == SIGQUIT
        if isFromKeyboard, isLentOut.load(ordering: .relaxed) { return }
        Child.killAll()
        cleanUp.withLock { $0?() }
        // Dying of the signal, rather than exiting, is what tells a calling shell to stop too.
        signal(number, SIG_DFL)
        unblockSignals()
        raise(number)
    }

    private static func unblockSignals() {
        var signals = sigset_t()
        sigemptyset(&signals)
        pthread_sigmask(SIG_SETMASK, &signals, nil)
    }
}
