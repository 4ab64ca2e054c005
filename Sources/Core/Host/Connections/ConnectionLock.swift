import AggKit
import FoundationEssentials
import Platform
import Support

/// Keeps two processes from syncing one account at once, so that no two send the same change.
struct ConnectionLock: Sendable {
    /// For how many seconds a command waits for another process's sync.
    static let usualTimeout: TimeInterval = 60
    private static let noticeDelay: TimeInterval = 1

    let folder: Path
    let clock: any WallClock
    let notices: LockNotices

    func holding<Value>(
        _ connection: Connection, timeout: TimeInterval = usualTimeout, _ work: () async throws -> Value
    ) async throws -> Value {
        let started = clock.now
        var hasGivenNotice = false
        let lock = try await FileLock.wait(for: folder / "server-\(connection.name)") {
            // The clock may be set back during the wait.
            let waited = abs(clock.now.timeIntervalSince(started))
            guard waited < timeout else { throw Self.refusal(for: connection) }
            if waited >= Self.noticeDelay, !hasGivenNotice {
                hasGivenNotice = true
                notices.say("Waiting for another agg to finish syncing `\(connection.name)`…")
            }
        }
        let value = try await work()
        lock.release()
        return value
    }

    private static func refusal(for connection: Connection) -> AggError {
        AggError(
            .failed, "Another agg is syncing `\(connection.name)`, and has not finished.",
            remedy: "If it was stopped, resume it or end it. Then try again.", reason: .accountBusy)
    }
}
