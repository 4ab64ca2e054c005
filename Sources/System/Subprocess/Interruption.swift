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
    package static func install() {
        // A closed pipe and a file-size limit then show as errors from `write`.
        signal(SIGPIPE, SIG_IGN)
        signal(SIGXFSZ, SIG_IGN)
        sources.withLock { sources in
            for number in [SIGINT, SIGQUIT, SIGTERM, SIGHUP] {
                // Under nohup the signal is already ignored, and should stay so.
                let wasIgnored = unsafeBitCast(signal(number, SIG_IGN), to: Int.self) == 1
                if wasIgnored { continue }
                let source = DispatchSource.makeSignalSource(signal: number, queue: DispatchQueue(label: "agg.signal"))
                source.setEventHandler { end(by: number) }
                source.activate()
                sources.append(source)
            }
        }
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
        var signals = sigset_t()
        sigemptyset(&signals)
        pthread_sigmask(SIG_SETMASK, &signals, nil)
        raise(number)
    }
}
