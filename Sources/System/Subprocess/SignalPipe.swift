import Glibc
import Platform
import Synchronization

/// Catches signals and hands them to ordinary code, by the self-pipe trick.
///
/// A signal is safe from the moment that its handler is set. A dispatch source starts listening some time after it is
/// activated, and misses a signal that comes in between.
enum SignalPipe {
    private static let writer = Atomic<Int32>(-1)
    /// The signal that has been caught and not yet dealt with, or 0.
    private static let pending = Atomic<Int32>(0)

    static var pendingSignal: Int32? {
        let number = pending.load(ordering: .sequentiallyConsistent)
        return number == 0 ? nil : number
    }

    /// Calls `handle` for each of the signals, on a thread of its own. Call it once.
    ///
    /// If the process has no descriptors left for the pipe, the signals keep their default actions.
    static func catchSignals(_ numbers: [Int32], with handle: @escaping @Sendable (Int32) -> Void) {
        guard let pipe = try? Pipe() else { return }
        // A handler must never block, even on a full pipe.
        _ = fcntl(pipe.writer.number, F_SETFL, O_NONBLOCK)
        writer.store(pipe.writer.number, ordering: .sequentiallyConsistent)
        pending.store(0, ordering: .sequentiallyConsistent)
        for number in numbers { signal(number) { SignalPipe.note($0) } }
        startBlockingWork { [reader = pipe.reader] in relay(numbers, from: reader, to: handle) }
    }

    /// Runs inside the signal handler, so it only stores a number and writes a byte.
    private static func note(_ number: Int32) {
        let savedError = errno
        pending.store(number, ordering: .sequentiallyConsistent)
        var byte = UInt8(truncatingIfNeeded: number)
        _ = write(writer.load(ordering: .sequentiallyConsistent), &byte, 1)
        errno = savedError
    }

    private static func relay(_ numbers: [Int32], from reader: Descriptor, to handle: (Int32) -> Void) {
        // Dispatch's threads block every signal, and at least one thread must take these.
        var signals = sigset_t()
        sigemptyset(&signals)
        for number in numbers { sigaddset(&signals, number) }
        pthread_sigmask(SIG_UNBLOCK, &signals, nil)

        var byte: UInt8 = 0
        while retryingInterrupts({ read(reader.number, &byte, 1) }) == 1 {
            handle(Int32(byte))
            pending.store(0, ordering: .sequentiallyConsistent)
        }
    }
}
