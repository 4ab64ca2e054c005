import AggKit
import Library
import Model
import Support

/// Checks for replies alongside a refresh. A failure is not reported: it only puts off the next check.
struct InboxChecks: Sendable {
    /// A check of one source that is under way.
    struct Running: Sendable {
        fileprivate let source: String
        fileprivate let mayBeAbandoned: Bool
        /// Gives the number of new replies, or throws if it is cancelled.
        fileprivate let task: Task<Int, any Error>

        func cancel() { task.cancel() }
    }

    /// For how many seconds a refresh that has fetched its feeds waits for the checks.
    private static let timeout: Double = 2

    let library: Library
    let inbox: Inbox
    let settings: SettingsStore
    let clock: any WallClock

    /// Starts the checks that are due. The caller must finish or cancel them.
    func start(isForced: Bool) async -> [Running] {
        let settings = settings.current
        guard settings[.checkReplies], isForced || settings[.refreshInterval] != nil else { return [] }
        var checks: [Running] = []
        for source in (try? await inbox.loggedInSources()) ?? [] {
            guard let earlier = try? await claim(source, isForced: isForced) else { continue }
            let task = Task { try await check(source) }
            checks.append(Running(source: source, mayBeAbandoned: !earlier.wasAbandoned, task: task))
        }
        return checks
    }

    /// Waits briefly for the checks, and adds what they found to the report.
    func finish(_ checks: [Running], reportingTo report: inout RefreshReport) async {
        guard !checks.isEmpty else { return }
        let deadline = Task {
            try await clock.sleep(seconds: Self.timeout)
            for check in checks where check.mayBeAbandoned { check.cancel() }
        }
        defer { deadline.cancel() }
        for check in checks {
            let result = await withTaskCancellationHandler {
                await check.task.result
            } onCancel: {
                check.cancel()
            }
            switch result {
            case .success(let replies):
                report.newReplies += replies
            case .failure:
                report.hasAbandonedInboxCheck = true
                await note { try $0.inboxes.recordAbandonment(of: check.source) }
            }
        }
    }

    private func claim(_ source: String, isForced: Bool) async throws -> InboxCheck? {
        guard try await library.read({ try $0.inboxes.isDue(source, isForced: isForced) }) else { return nil }
        let claim = try await Library.unlessLocked {
            try await library.write { try $0.inboxes.claim(source, isForced: isForced) }
        }
        return claim.flatMap(\.self)
    }

    private func check(_ source: String) async throws -> Int {
        do {
            return try await inbox.fetch(from: source).newCount
        } catch {
            try Task.checkCancellation()
            await note { try $0.inboxes.recordFailure(of: source) }
            return 0
        }
    }

    /// Stores how a check ended. If that fails, the next check just comes at the usual time.
    private func note(_ work: @escaping @Sendable (Transaction) throws -> Void) async {
        _ = try? await Library.unlessLocked { try await library.write(work) }
    }
}
