import AggKit
import Model
import Platform
import SQLite
import Support

/// Everything that `agg` has stored, in one SQLite file that several processes may use at once.
///
/// Reads have connections of their own and never wait for a write. Writes take turns on one connection. The file
/// is opened on first use, and again if it has been replaced.
package final class Library: Sendable {
    /// How long a write waits for its turn.
    @TaskLocal private static var timeout = fullTimeout
    private static let fullTimeout = Duration.seconds(60)

    let file: LibraryFile
    let clock: any WallClock
    let notifier: Notifier
    private let readers: ReadConnections
    private let writer: Writer
    private let writersTurn = Gate(width: 1)
    private let onWait: (@Sendable () -> Void)?

    /// - Parameters:
    ///   - defaultFeeds: What a new library is subscribed to.
    ///   - notifier: Is notified after each write.
    ///   - repeatsQueries: Whether to keep enough of the file in memory for a whole page of a list.
    ///   - passwordKeeper: Takes the passwords out of a library of an older format.
    ///   - onWait: Called when another program has kept a read or a write waiting for long enough to notice.
    package convenience init(
        file: Path, defaultFeeds: [FeedKey] = [], clock: any WallClock, notifier: Notifier = Notifier(),
        repeatsQueries: Bool = false, passwordKeeper: @escaping PasswordKeeper = { _ in [] },
        onWait: (@Sendable () -> Void)? = nil
    ) {
        var file = LibraryFile(path: file, defaultFeeds: defaultFeeds, clock: clock)
        file.passwordKeeper = passwordKeeper
        if repeatsQueries { file.readCacheKilobytes = 4000 }
        self.init(file, notifier: notifier, onWait: onWait)
    }

    init(_ file: LibraryFile, notifier: Notifier = Notifier(), onWait: (@Sendable () -> Void)? = nil) {
        self.notifier = notifier
        self.file = file
        self.onWait = onWait
        clock = file.clock
        readers = ReadConnections(file: file)
        writer = Writer(file: file)
    }

    package var path: Path { file.path }

    /// Whether anything has been stored yet. Asking creates nothing.
    package var exists: Bool { file.exists }

    package var isWritable: Bool { path.isWritable && path.parent.isWritable }

    /// The copies that were made before migrations, oldest first.
    package var backups: [Path] {
        path.parent.children.filter { $0.name.hasPrefix(path.name + ".format-") && $0.name.hasSuffix(".backup") }
    }

    /// Runs `work` on one consistent view of the library.
    package func read<Value: Sendable>(_ work: @escaping @Sendable (Snapshot) throws -> Value) async throws -> Value {
        try await retryingWhileBusy { [clock, timeOfChange = Self.timeOfChange] in
            try await readers.use { connection in
                try connection.read {
                    try work(Snapshot(database: connection, now: clock.now, timeOfChange: timeOfChange))
                }
            }
        }
    }

    /// Runs `work` as one transaction, all or nothing. Once asked for, it is made even if the task is cancelled.
    ///
    /// - Parameter isFlushed: Whether the write is on the disk when this returns. Pass `false` only for data that can
    ///   be fetched or worked out again, since a power failure can then lose the write.
    @discardableResult
    package func write<Value: Sendable>(
        isFlushed: Bool = true, _ work: @escaping @Sendable (Transaction) throws -> Value
    ) async throws -> Value {
        try await withWriter { [clock, timeOfChange = Self.timeOfChange] connection in
            try connection.execute(isFlushed ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL")
            return try connection.write {
                let transaction = Transaction(database: connection, now: clock.now, timeOfChange: timeOfChange)
                let value = try work(transaction)
                try transaction.revisions.publish()
                return value
            }
        }
    }

    /// Makes a long write as one transaction for each slice, between which other writers have their turn.
    ///
    /// - Parameter work: Is given what it returned for the slice before, or at first `initial`.
    package func write<Slice: Sendable, Value: Sendable>(
        inSlices slices: [Slice], from initial: Value,
        _ work: @escaping @Sendable (Transaction, Slice, Value) throws -> Value
    ) async throws -> Value {
        var value = initial
        for (number, slice) in slices.enumerated() {
            if number > 0 { await giveWay() }
            value = try await write(isFlushed: slices.count == 1) { [value] in try work($0, slice, value) }
        }
        if slices.count > 1 { try await flush() }
        return value
    }

    /// Puts all earlier writes on the disk.
    package func flush() async throws {
        // SQLite flushes its whole log with a commit, but only with one that writes a page.
        try await write { [file] in try $0.database.execute("PRAGMA user_version = \(file.migrations.count)") }
    }

    /// Pauses if another process is waiting to write. That process polls, and would otherwise never find the lock free.
    package func giveWay() async {
        guard file.hasWaitingWriter else { return }
        // A task of its own, as a cancelled one would not pause.
        _ = await Task { try await Task.sleep(for: LibraryFile.longestPoll) }.result
    }

    /// Runs `work` with its writes waiting only briefly, for a caller that has something to show without them.
    ///
    /// - Returns: `nil` if the library stayed locked.
    package static func unlessLocked<Value>(for timeout: Duration = .seconds(2), _ work: () async throws -> Value)
        async throws -> Value?
    {
        do {
            return try await $timeout.withValue(timeout) { try await work() }
        } catch let error as AggError where error.reason == .libraryBusy {
            return nil
        }
    }

    /// Folds the write-ahead log into the file, if no other process has it open.
    package func close() async {
        readers.closeIdle()
        await writer.close()
    }

    /// Waits for the reads and the write that are under way, and admits no more, so that ``close()`` is final.
    package func stopAccess() async throws {
        try await writersTurn.enter(taking: 1)
        try await readers.stopAccess()
    }

    func withWriter<Value: Sendable>(_ work: @escaping @Sendable (DatabaseConnection) throws -> Value) async throws
        -> Value
    {
        // A task of its own, so that only the timeout cancels the wait.
        let attempt = Task {
            try await writersTurn.pass { try await retryingWhileBusy { try await writer.use(work) } }
        }
        let timer = Task {
            try await Task.sleep(for: Self.timeout)
            attempt.cancel()
        }
        defer { timer.cancel() }
        do {
            let value = try await attempt.value
            notifier.notify()
            return value
        } catch is CancellationError {
            throw AggError.busyLibrary(path)
        }
    }

    /// Tries `work` until no other process is in its way, and puts SQLite's failures in the user's terms.
    func retryingWhileBusy<Value>(_ work: () async throws -> Value) async throws -> Value {
        let started = ContinuousClock.now
        var hasGivenNotice = false
        while true {
            do {
                return try await work()
            } catch is LibraryFile.Locked {
            } catch is DecodingError {
                throw AggError.damagedLibrary(path, "a stored value cannot be read")
            } catch let error as SQLiteError {
                guard error.kind == .busy else { throw AggError(error, in: path) }
            }
            let waited = started.duration(to: .now)
            guard waited < Self.timeout else { throw AggError.busyLibrary(path) }
            // A caller that will give up soon says so itself.
            if waited > .seconds(1), Self.timeout == Self.fullTimeout, !hasGivenNotice {
                hasGivenNotice = true
                onWait?()
            }
            try await Task.sleep(for: .milliseconds(10))
        }
    }
}
