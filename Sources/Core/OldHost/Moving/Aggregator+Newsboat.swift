import AggKit
import OldLibrary
import Platform
import Support
import Syndication

extension Aggregator {
    /// Brings in Newsboat's subscriptions, items and marks. Its files are only read.
    package func importNewsboat(from folder: Path?) async throws -> ImportReport {
        let files = try NewsboatFiles(folder: folder)
        var report = ImportReport()
        var listed: [(source: String, subscription: Subscription)] = []
        for line in try NewsboatFiles.lines(of: files.urls) {
            if let (name, expression) = line[0].removingPrefix("query:")?.cut(at: ":") {
                try await importView(name, expression: expression, report: &report)
                continue
            }
            let index = listed.firstIndex { $0.source == line[0] } ?? listed.count
            if index == listed.count {
                listed.append((line[0], Subscription(address: Self.address(ofNewsboat: line[0]))))
            }
            let name = line.dropFirst().lazy.compactMap { $0.removingPrefix("~") }.first
            listed[index].subscription.name = listed[index].subscription.name ?? name
            listed[index].subscription.tags += line.dropFirst().filter { !$0.hasPrefix("~") }.map {
                $0.hasPrefix("!") ? "hidden" : $0
            }
        }
        let feeds = try await subscribe(listed.map(\.subscription), report: &report)
        if files.cache.exists {
            let pairs = listed.compactMap { entry in feeds[entry.subscription.address].map { (entry.source, $0) } }
            try await importItems(from: files.cache, feeds: pairs, report: &report)
        } else {
            report.skipped.append("There is no \(files.cache), so no items or marks came along.")
        }
        for line in files.configuration where line.count > 1 {
            if line[0] == "ignore-article" {
                report.skipped.append(
                    "The rule `\(line.joined(separator: " ").withoutCredentials)`: write it again with `agg mute`.")
            } else if line[0] == "urls-source", line[1] != "local" {
                report.skipped.append(
                    "Subscriptions kept by \(line[1]) are not in `urls`: export OPML there and import that.")
            }
        }
        return report
    }

    private static func address(ofNewsboat source: String) -> String {
        if let command = source.removingPrefix("exec:") { return CommandSource.feedID(["sh", "-c", command]) }
        guard let (command, url) = source.removingPrefix("filter:")?.cut(at: ":") else { return source }
        return CommandSource.feedID(["sh", "-c", command], filtering: url)
    }

    private func importView(_ name: String, expression: String, report: inout ImportReport) async throws {
        guard let query = NewsboatFiles.query(from: expression), (try? Query(query)) != nil else {
            return report.skipped.append(
                "The query feed `\(name)` has no exact translation: write it again with `agg view`.")
        }
        try await library.set(.view, name, to: query)
        report.kept.append("the view `\(name)`")
    }

    private func importItems(from file: Path, feeds: [(source: String, feed: Feed)], report: inout ImportReport)
        async throws
    {
        var (items, read, flagged) = (0, 0, 0)
        for (source, feed) in feeds {
            let (title, entries) = try Self.read(file, source: source)
            let namespace = WebFeedSource().namespace(inFeed: feed.key)
            try await library.adopt(
                entries.map { (Arrival($0.item, namespace: namespace), $0.isRead, $0.isFlagged) },
                into: FeedLabel(key: feed.key, title: title?.singleLine ?? feed.title))
            items += entries.count
            read += entries.count(where: \.isRead)
            flagged += entries.count(where: \.isFlagged)
        }
        report.kept.append("\(items.counting("item")) (\(read) read; \(flagged) flagged, now saved)")
    }

    private static func read(_ file: Path, source: String) throws -> (title: String?, entries: [NewsboatCache.Entry]) {
        do {
            let cache = try NewsboatCache(file: file)
            return (try cache.title(ofFeed: source), try cache.entries(ofFeed: source))
        } catch is AggError {
            throw AggError(
                .unreadable, "The subscriptions came in, but \(file) cannot be read as Newsboat's cache.",
                remedy: "Quit Newsboat and import again; doing so twice is harmless.")
        }
    }
}
