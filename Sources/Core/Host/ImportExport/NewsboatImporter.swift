import AggKit
import Library
import Model
import Platform
import Support
import Syndication

/// Brings in Newsboat's subscriptions, items and marks. Its files are only read.
package struct NewsboatImporter: Sendable {
    /// What the lines of `urls` say about one feed.
    private struct Entry {
        /// The first token, by which the cache knows the feed.
        let source: String
        var listed: Importer.Listed
    }

    let library: Library
    let importer: Importer

    /// The folder that Newsboat would use here, if it holds subscriptions.
    package var usualFolder: Path? { NewsboatFiles.usualFolder }

    package func run(from folder: Path?) async throws -> ImportReport {
        let files = try NewsboatFiles(folder: folder)
        let lines = try NewsboatFiles.lines(of: files.urls)
        let entries = Self.entries(in: lines.filter { Self.queryFeed(in: $0) == nil })
        let subscribed = try await importer.subscribe(to: entries.map(\.listed))
        var report = subscribed.report
        for queryFeed in lines.compactMap(Self.queryFeed) { try await importView(queryFeed, report: &report) }
        if files.cache.exists {
            report.kept.append(try await importItems(from: files.cache, of: entries, into: subscribed.feeds))
        } else {
            report.skip("There is no \(files.cache), so no items or marks came along.")
        }
        report.skipped += files.configuration.omissions
        return report
    }

    /// A query feed's name, and its filter expression in place of a query.
    private static func queryFeed(in line: [String]) -> View? {
        line.first?.removingPrefix("query:")?.cut(at: ":").map { View(name: $0.before, query: $0.after) }
    }

    /// One entry per feed. Several lines for the same feed are merged.
    private static func entries(in lines: [[String]]) -> [Entry] {
        var entries: [Entry] = []
        var positions: [String: Int] = [:]
        for line in lines {
            let source = line[0]
            let position = positions[source] ?? entries.count
            if position == entries.count {
                positions[source] = position
                entries.append(Entry(source: source, listed: Importer.Listed(address: address(of: source))))
            }
            for token in line.dropFirst() {
                if let name = token.removingPrefix("~") {
                    entries[position].listed.name = entries[position].listed.name ?? name
                } else if token.hasPrefix("!") {
                    entries[position].listed.isHidden = true
                } else {
                    entries[position].listed.tags.append(token)
                }
            }
        }
        return entries
    }

    private static func address(of source: String) -> String {
        if let command = source.removingPrefix("exec:") { return CommandSource.feedID(["sh", "-c", command]) }
        guard let filter = source.removingPrefix("filter:")?.cut(at: ":") else { return source }
        return CommandSource.feedID(["sh", "-c", filter.before], filtering: filter.after)
    }

    private func importView(_ queryFeed: View, report: inout ImportReport) async throws {
        guard let query = NewsboatFiles.query(from: queryFeed.query), (try? Query(query)) != nil else {
            let problem = "The query feed `\(queryFeed.name)` has no exact translation."
            return report.skipped.append(AggError(.unreadable, problem, reason: .untranslatedView))
        }
        let name = queryFeed.name.singleLine
        let isSaved = try await library.write { transaction in
            let isTaken = try transaction.filters.view(named: name).map { $0.query != query } ?? false
            guard !isTaken, try transaction.mayNameView(name) else { return false }
            try transaction.marks.setView(name, query: query, by: .imported)
            return true
        }
        guard isSaved else { return report.skip("The query feed `\(name)` has the name of a feed or of another view.") }
        report.kept.append("the view `\(queryFeed.name)`")
    }

    /// - Returns: What came in, in words.
    private func importItems(from file: Path, of entries: [Entry], into feeds: [String: FeedLabel]) async throws
        -> String
    {
        var items = 0
        var read = 0
        var flagged = 0
        for entry in entries {
            guard let feed = feeds[entry.listed.address] else { continue }
            let cache = try Self.cache(file, of: entry.source, namespace: feed.key.itemNamespace)
            let label = FeedLabel(key: feed.key, title: cache.title?.singleLine ?? feed.title)
            try await library.write { try $0.entries.takeIn(cache.entries, into: label) }
            items += cache.entries.count
            read += cache.entries.count(where: \.isRead)
            flagged += cache.entries.count(where: \.isSaved)
        }
        return "\(items.counting("item")) (\(read) read; \(flagged) flagged, now saved)"
    }

    private static func cache(_ file: Path, of source: String, namespace: String) throws -> NewsboatCache {
        do {
            return try NewsboatCache(file: file, feed: source, namespace: namespace)
        } catch {
            var failure = AggError(
                .unreadable, "The subscriptions came in, but \(file) cannot be read as Newsboat's cache.",
                remedy: "Quit Newsboat and import again; doing so twice is harmless.")
            failure.cause = error
            throw failure
        }
    }
}
