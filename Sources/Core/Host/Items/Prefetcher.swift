import AggKit
import Markup
import Model
import Parsing
import Support

/// Stores articles, threads and pictures for reading offline.
package struct Prefetcher: Sendable {
    package struct Failure: Sendable {
        package let item: StoredItem
        package let error: AggError
    }

    package struct Report: Sendable {
        package var articles = 0
        package var threads = 0
        /// The private stories whose articles were left, because fetching them would tell another site.
        package var privateArticles = 0
        /// Whether the pictures were more than the cache holds, so that the first have made way for the last.
        package var overflowsPictureCache = false
        package var failures: [Failure] = []
        /// The selection's stories beyond its limit.
        package var remaining = 0

        fileprivate var bytesByPicture: [String: Int] = [:]

        package var pictures: Int { bytesByPicture.count }

        fileprivate mutating func add(_ other: Report) {
            articles += other.articles
            threads += other.threads
            privateArticles += other.privateArticles
            bytesByPicture.merge(other.bytesByPicture) { $1 }
            failures += other.failures
        }
    }

    /// Seconds between two articles from one host.
    private static let secondsBetweenRequests: Double = 1
    private static let width = 16

    let timeline: Timeline
    let threads: Threads
    let articles: Articles
    let itemLoader: ItemLoader
    let pictures: Pictures
    let isOffline: Bool

    package func prefetch(_ selection: Selection, withPictures: Bool = false, progress: Progress? = nil) async throws
        -> Report
    {
        guard !isOffline else { throw AggError(.misuse, "Prefetching needs the network.", reason: .offline) }
        if withPictures {
            try pictures.require(.text)
            try await pictures.checkDecoder()
        }
        let items = try await timeline.page(of: selection).items
        var report = Report(remaining: try await timeline.count(selection.unlimited) - items.count)
        let counter = ProgressCounter(total: items.count, report: progress)
        // A source that must be asked slowly gets a queue of its own, so that it holds up no other's stories.
        let groups = Dictionary(grouping: items, by: Self.sources(of:))
        let queues = groups.sorted { $0.key.lexicographicallyPrecedes($1.key) }.map(\.value)
        let parts = try await queues.concurrentMap(width: Self.width) { queue in
            try await queue.concurrentMap(width: Self.width) { item in
                defer { counter.advance() }
                return try await prefetch(item, withPictures: withPictures)
            }
        }
        for part in parts.joined() { report.add(part) }
        report.overflowsPictureCache = report.bytesByPicture.values.reduce(0, +) > pictures.capacity
        return report
    }

    /// The names of the sources that carry the story.
    private static func sources(of item: StoredItem) -> [String] {
        Set([item.key.source] + item.also.map(\.key.source)).sorted()
    }

    private func prefetch(_ item: StoredItem, withPictures: Bool) async throws -> Report {
        var report = Report()
        var article: Body?
        do {
            if let host = item.item.url.flatMap({ WebAddress($0) })?.host, !item.isTextPost {
                article = try await articles.unaskedArticle(of: item, rateLimits: [host: Self.secondsBetweenRequests])
                if article == nil { report.privateArticles += 1 } else { report.articles += 1 }
            }
        } catch let error as AggError {
            report.failures.append(Failure(item: item, error: error))
        }
        do {
            for target in try await threads.knownDiscussions(of: ItemTarget(item), followsLinks: !item.isPrivate) {
                _ = try await threads.fetchAndKeep(target, isBulk: true)
                report.threads += 1
            }
        } catch let error as AggError {
            report.failures.append(Failure(item: item, error: error))
        }
        if withPictures { report.add(try await keepPictures(of: item, article: article)) }
        return report
    }

    private func keepPictures(of item: StoredItem, article: Body?) async throws -> Report {
        let bodies = [try await itemLoader.body(of: item), article]
        let texts = bodies.map { RichText($0, base: item.item.url).illustrated(by: item.item) }
        var addresses = Set(texts.flatMap { $0.pictureAddresses.prefix(Pictures.mostInOneText) })
        if pictures.isOn(for: .thumbnail), let thumbnail = item.item.image { addresses.insert(thumbnail) }
        let ofItem = pictures.from(PictureProvenance(of: item))
        var report = Report()
        for address in addresses.sorted() where !DataURL.hasScheme(address) {
            do {
                report.bytesByPicture[address] = try await ofItem.keep(pictureAt: address)
            } catch let error as AggError {
                report.failures.append(Failure(item: item, error: error))
            }
        }
        return report
    }
}
