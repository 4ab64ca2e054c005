import AggKit
import Library
import Model
import Platform
import Subprocess
import Support

/// Fetches the articles of newly saved items, so that they outlast their pages. A separate process does the work.
package struct SavedArticles: Sendable {
    private struct Busy: Error {}

    /// Seconds between two articles from one host.
    private static let secondsBetweenRequests: Double = 1
    private static let width = 4
    /// No further article is begun after this long. The rest wait for the next refresh.
    private static let timeLimit = Duration.seconds(10)

    /// An import's articles are fetched one at a time, with this many seconds between two from one host.
    private static let secondsBetweenImported: Double = 5
    /// How many of them are fetched after a refresh, and for how long at most.
    private static let importedPerRun = 50
    private static let importedTimeLimit = Duration.seconds(120)

    let library: Library
    let articles: Articles
    let lockFolder: Path
    let worker: Program?
    let isOffline: Bool

    /// Fetches and keeps the articles that are due. One that cannot be had now is tried again later.
    package func fetchDue() async throws {
        // Claimed articles count as wanted too, so this waits for another process that is fetching them.
        guard !isOffline, try await library.read({ try $0.articles.wantedCount(in: .savedHere) }) > 0 else { return }
        let deadline = ContinuousClock.now + Self.timeLimit
        do {
            let lock = try await FileLock.wait(for: lockFolder / "articles") { if .now >= deadline { throw Busy() } }
            while .now < deadline, try await hasDue(in: .savedHere) {
                let due = try await library.write(isFlushed: false) { try $0.articles.claimDue(limit: Self.width) }
                _ = try await due.concurrentMap(width: Self.width) {
                    try await fetch($0, secondsApart: Self.secondsBetweenRequests)
                }
            }
            lock.release()
        } catch is Busy {
            // The other process goes on to whatever is due.
        }
    }

    /// Fetches the next few articles of imported items, unless another process is doing so.
    ///
    /// - Returns: How many articles of imported items are still to come.
    package func fetchImported() async throws -> Int {
        if !isOffline, let lock = try FileLock(lockFolder / "imported-articles", mode: .exclusive) {
            let deadline = ContinuousClock.now + Self.importedTimeLimit
            for _ in 0..<Self.importedPerRun {
                guard .now < deadline, try await hasDue(in: .imported) else { break }
                let due = try await library.write(isFlushed: false) {
                    try $0.articles.claimDue(in: .imported, limit: 1)
                }
                for item in due {
                    try await fetch(item, secondsApart: Self.secondsBetweenImported, isInternetOnly: true)
                }
            }
            lock.release()
        }
        return try await library.read { try $0.articles.wantedCount(in: .imported) }
    }

    /// Has a process of its own run ``fetchImported()``. Nothing waits for it.
    func handOverImported() async throws {
        guard let worker, !isOffline, try await hasDue(in: .imported) else { return }
        let arguments = Array(worker.arguments.prefix(1)) + ["import", "--articles"]
        // If it cannot start, the next refresh tries again.
        _ = try? await Program(arguments, environment: worker.environment).launch(grace: 0)
    }

    /// Has a process of its own fetch what is due, for a caller that must not wait.
    ///
    /// - Parameter timeout: The most seconds to wait for that process.
    func handOver(timeout: Double = 0) async throws {
        guard let worker, !isOffline, try await hasDue(in: .savedHere) else { return }
        // If the worker cannot start, the item is still saved and the next refresh fetches its article.
        _ = try? await worker.launch(grace: timeout)
    }

    private func hasDue(in queue: ArticleQueue) async throws -> Bool {
        try await library.read { try $0.articles.hasDue(in: queue) }
    }

    private func fetch(_ item: StoredItem, secondsApart: Double, isInternetOnly: Bool = false) async throws {
        let host = item.item.url.flatMap { WebAddress($0) }?.host
        do {
            _ = try await articles.article(
                of: item, rateLimits: host.map { [$0: secondsApart] } ?? [:], isInternetOnly: isInternetOnly)
        } catch let error as AggError {
            let isFinal = error.reason == .noArticle || error.reason == .forbiddenAddress || error.reason == .tooLarge
            if isFinal { try await library.write(isFlushed: false) { try $0.articles.stopWanting(item.key) } }
        }
    }
}
