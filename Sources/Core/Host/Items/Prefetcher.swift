import AggKit
import Model
import Support

/// Stores articles and threads for reading offline.
package struct Prefetcher: Sendable {
    package struct Failure: Sendable {
        package let item: StoredItem
        package let error: AggError
    }

    package struct Report: Sendable {
        package var articles = 0
        package var threads = 0
        package var failures: [Failure] = []
        /// The selection's stories beyond its limit.
        package var remaining = 0
    }

    /// Seconds between two articles from one host.
    private static let pace: Double = 1

    let timeline: Timeline
    let threads: Threads
    let articles: Articles
    let isOffline: Bool

    package func prefetch(_ selection: Selection, progress: Progress? = nil) async throws -> Report {
        guard !isOffline else { throw AggError(.misuse, "Prefetching needs the network.", reason: .offline) }
        let items = try await timeline.page(of: selection).items
        var report = Report(remaining: try await timeline.count(selection.unlimited) - items.count)
        let counter = ProgressCounter(total: items.count, report: progress)
        let parts = try await items.concurrentMap(width: 16) { item in
            defer { counter.advance() }
            return try await prefetch(item)
        }
        for part in parts {
            report.articles += part.articles
            report.threads += part.threads
            report.failures += part.failures
        }
        return report
    }

    private func prefetch(_ item: StoredItem) async throws -> Report {
        var report = Report()
        do {
            if let host = item.item.url.flatMap({ WebAddress($0) })?.host, !item.isTextPost {
                _ = try await articles.article(of: item, paces: [host: Self.pace])
                report.articles += 1
            }
        } catch let error as AggError {
            report.failures.append(Failure(item: item, error: error))
        }
        do {
            for target in try await threads.knownDiscussions(of: ItemTarget(item)) {
                _ = try await threads.fetchAndKeep(target, isBulk: true)
                report.threads += 1
            }
        } catch let error as AggError {
            report.failures.append(Failure(item: item, error: error))
        }
        return report
    }
}
