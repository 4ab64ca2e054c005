import AggKit
import Library
import Model
import PluginHost
import Support
import Syndication
import Transport

/// Wires the services together. A front end parses its input, calls one of them, and draws the result.
package final class Aggregator: Sendable {
    package let home: Home
    package let isOffline: Bool
    package let clock: any WallClock
    package let settings: SettingsStore
    package let sources: Sources
    package let lockNotices = LockNotices()

    let library: Library
    private let caller: Origin
    private let defaultFeeds: [FeedKey]
    private let transport: Transport
    private let indexer: Indexer
    private let sharedFetches = SharedFetches()
    private let bell = Bell()

    package init(_ configuration: Configuration) throws {
        home = configuration.home
        isOffline = configuration.isOffline
        clock = configuration.clock
        caller = configuration.caller
        defaultFeeds = configuration.defaultFeeds
        settings = try SettingsStore(file: home.settings, definitions: configuration.settings, bell: bell)
        library = Library(
            file: home.library, defaultFeeds: defaultFeeds, clock: clock, bell: bell, onWait: lockNotices.post)
        indexer = Indexer(library: library)
        transport = Transport(
            cookieFile: home.cookies, paceFolder: home.paces, network: configuration.network, clock: clock,
            log: configuration.log)
        let general: [any FeedSource] = [WebFeedSource(), PageSource(), CommandSource(.exec), CommandSource(.filter)]
        let plugins = PluginCatalog(folders: configuration.pluginFolders, cache: home.introductions)
        sources = Sources(
            registry: Registry(builtIn: configuration.sources + general, plugins: plugins), transport: transport,
            settings: settings, home: home, isOffline: isOffline)
    }

    /// Closes the library and saves cookies. Call it before the process exits.
    package func finish() async throws {
        await library.close()
        try await transport.jar.save()
    }

    // MARK: Lists

    package var timeline: Timeline { Timeline(library: library, indexer: indexer, resolver: feedResolver) }
    package var places: Places {
        Places(library: library, timeline: timeline, feeds: feedResolver, items: itemResolver)
    }
    package var filters: Filters { Filters(library: library, timeline: timeline, caller: caller) }
    package var marks: Marks { Marks(library: library, timeline: timeline, caller: caller) }
    package var undoHistory: UndoHistory { UndoHistory(library: library) }
    package var changes: ChangeWatcher {
        ChangeWatcher(library: library, settings: settings, home: home, bell: bell, clock: clock)
    }

    // MARK: Feeds

    package var subscriptions: Subscriptions {
        Subscriptions(library: library, resolver: feedResolver, fetcher: fetcher, filters: filters, caller: caller)
    }
    package var previews: Previews { Previews(library: library, resolver: feedResolver, loader: loader) }
    package var refresher: Refresher {
        Refresher(library: library, timeline: timeline, fetcher: fetcher, sync: sync, upkeep: upkeep)
    }

    // MARK: Items

    package var itemResolver: ItemResolver { ItemResolver(library: library, sources: sources) }
    package var reading: ItemReader {
        ItemReader(library: library, sources: sources, resolver: itemResolver, threads: threads, articles: articles)
    }
    package var threads: Threads {
        Threads(library: library, sources: sources, resolver: itemResolver, shelving: shelving)
    }
    package var articles: Articles { Articles(library: library, sources: sources) }
    package var prefetcher: Prefetcher {
        Prefetcher(timeline: timeline, threads: threads, articles: articles, isOffline: isOffline)
    }
    package var searches: SiteSearches { SiteSearches(sources: sources, shelving: shelving) }

    // MARK: Taking part

    package var accounts: Accounts { Accounts(library: library, sources: sources) }
    package var inbox: Inbox { Inbox(sources: sources, shelving: shelving, timeline: timeline) }
    package var votes: Votes { Votes(library: library, sources: sources, threads: threads) }
    package var replies: Replies { Replies(sources: sources, threads: threads, reading: reading, folder: home.drafts) }

    // MARK: The user's data

    package var importer: Importer { Importer(library: library, settings: settings, registry: sources.registry) }
    package var newsboatImporter: NewsboatImporter { NewsboatImporter(library: library, importer: importer) }
    package var exporter: Exporter { Exporter(library: library, settings: settings, defaultFeeds: defaultFeeds) }
    package var sync: Sync { Sync(library: library, settings: settings) }
    package var upkeep: Upkeep { Upkeep(library: library, indexer: indexer, settings: settings, home: home) }
    package var releaseNotes: ReleaseNotes { ReleaseNotes(library: library) }

    private var feedResolver: FeedResolver { FeedResolver(library: library, sources: sources, caller: caller) }
    private var shelving: Shelving { Shelving(library: library, sources: sources) }
    private var loader: PageLoader { PageLoader(sources: sources, settings: settings, clock: clock) }
    private var fetcher: FeedFetcher { FeedFetcher(library: library, loader: loader, sharedFetches: sharedFetches) }
}
