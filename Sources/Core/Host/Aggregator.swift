import AggKit
import Library
import Model
import Platform
import PluginHost
import Subprocess
import Support
import Syndication
import Transport

/// Wires the services together. Each is handed what it uses, and reaches nothing through another.
package final class Aggregator: Sendable {
    package let home: Home
    package let isOffline: Bool
    package let clock: any WallClock
    package let settings: SettingsStore
    package let sources: Sources
    package let pluginGrants: PluginGrants
    package let lockNotices = LockNotices()

    let library: Library
    let caller: ChoiceOrigin
    let ruleWorker: Program?
    /// What a new library is subscribed to.
    package let defaultFeeds: [FeedKey]
    let transport: Transport
    let indexer: Indexer
    let feedSecrets: FeedSecretStore
    private let pictureCache: PictureCache
    private let pictureDecoder: PictureDecoder
    private let sharedFetches = SharedFetches()
    let notifier = Notifier()

    package init(_ configuration: Configuration) throws {
        home = configuration.home
        isOffline = configuration.isOffline
        clock = configuration.clock
        caller = configuration.caller
        ruleWorker = configuration.ruleWorker
        defaultFeeds = configuration.defaultFeeds
        settings = try SettingsStore(file: home.settings, definitions: configuration.settings, notifier: notifier)
        let feedSecrets = FeedSecretStore(file: home.headers)
        self.feedSecrets = feedSecrets
        library = Library(
            file: home.library, defaultFeeds: defaultFeeds, clock: clock, notifier: notifier,
            repeatsQueries: configuration.repeatsQueries, passwordKeeper: feedSecrets.adopt, onWait: lockNotices.post)
        indexer = Indexer(library: library)
        transport = Transport(
            cookieFile: home.cookies, rateLimitFolder: home.rateLimits, network: configuration.network, clock: clock,
            log: configuration.log)
        pictureCache = PictureCache(folder: home.pictures, clock: clock)
        pictureDecoder = PictureDecoder(folders: configuration.pluginFolders)
        let general: [any FeedSource] = [WebFeedSource(), PageSource(), CommandSource(.exec), CommandSource(.filter)]
        pluginGrants = PluginGrants(configuration)
        let plugins = PluginCatalog(folders: configuration.pluginFolders, cache: home.introductions) { [pluginGrants] in
            try pluginGrants.sandbox(for: $0, called: $1)
        }
        sources = Sources(
            registry: Registry(builtIn: configuration.sources + general, plugins: plugins), transport: transport,
            settings: settings, library: library, configuration: configuration)
    }

    /// Closes the library and saves cookies. Call it before the process exits.
    package func finish() async throws {
        await library.close()
        try await transport.jar.save()
    }

    /// As ``finish()``, for a process whose other tasks may still be using the library. Their access is stopped.
    package func shutDown() async throws {
        try await library.stopAccess()
        try await finish()
    }

    // MARK: Lists

    package var timeline: Timeline { Timeline(library: library, indexer: indexer, resolver: feedResolver) }
    package var places: Places {
        Places(library: library, timeline: timeline, feeds: feedResolver, items: itemResolver)
    }
    package var filters: Filters { Filters(library: library, timeline: timeline, caller: caller) }
    package var marks: Marks {
        Marks(library: library, timeline: timeline, savedArticles: savedArticles, caller: caller)
    }
    package var history: History {
        History(library: library, timeline: timeline, settings: settings, eraser: eraser, caller: caller)
    }
    package var streams: Streams { Streams(library: library, timeline: timeline, articles: articles, clock: clock) }
    package var offlineSets: OfflineSets { OfflineSets(library: library, timeline: timeline) }
    package var appMarks: AppMarks { AppMarks(library: library, marks: marks) }
    package var undoHistory: UndoHistory { UndoHistory(library: library, eraser: eraser, votes: votes) }
    package var changes: ChangeWatcher {
        ChangeWatcher(library: library, settings: settings, home: home, notifier: notifier, clock: clock)
    }

    // MARK: Feeds

    package var subscriptions: Subscriptions {
        Subscriptions(
            library: library, resolver: feedResolver, fetcher: fetcher, feedSecrets: feedSecrets,
            eraser: eraser, caller: caller)
    }
    package var addressChanges: AddressChanges {
        AddressChanges(
            library: library, resolver: feedResolver, loader: loader, previews: previews, feedSecrets: feedSecrets,
            isOffline: isOffline, caller: caller)
    }
    package var previews: Previews {
        Previews(library: library, resolver: feedResolver, loader: loader, feedSecrets: feedSecrets, clock: clock)
    }
    package var refresher: Refresher {
        Refresher(
            library: library, timeline: timeline, fetcher: fetcher, sync: sync, maintenance: maintenance,
            rules: ruleMatcher,
            watches: watches, inboxChecks: inboxChecks, servers: serverSync,
            gaps: GapFiller(library: library, fetcher: fetcher),
            settings: settings, clock: clock, isOffline: isOffline)
    }
    package var refreshWorker: RefreshWorker {
        RefreshWorker(refresher: refresher, warnings: pendingWarnings, home: home)
    }
    package var pendingWarnings: PendingWarnings { PendingWarnings(library: library) }

    // MARK: Items

    package var itemResolver: ItemResolver { ItemResolver(library: library, sources: sources) }
    package var itemLoader: ItemLoader {
        ItemLoader(library: library, sources: sources, resolver: itemResolver, threads: threads, articles: articles)
    }
    package var threads: Threads {
        Threads(library: library, sources: sources, resolver: itemResolver, looseItems: looseItems)
    }
    package var watches: Watches {
        Watches(library: library, threads: threads, settings: settings, isOffline: isOffline)
    }
    package var articles: Articles { Articles(library: library, sources: sources, feedSecrets: feedSecrets) }
    package var savedArticles: SavedArticles {
        SavedArticles(
            library: library, articles: articles, lockFolder: home.locks, worker: ruleWorker,
            isOffline: isOffline)
    }
    package var pictures: Pictures {
        Pictures(
            cache: pictureCache, decoder: pictureDecoder, sources: sources, transport: transport, settings: settings,
            clock: clock, feedSecrets: feedSecrets)
    }
    package var browserPictures: BrowserPictures {
        BrowserPictures(library: library, pictures: pictures, decoder: pictureDecoder)
    }
    package var playback: Playback { Playback(library: library) }
    package var prefetcher: Prefetcher {
        Prefetcher(
            timeline: timeline, threads: threads, articles: articles, itemLoader: itemLoader, pictures: pictures,
            isOffline: isOffline)
    }
    package var searches: SiteSearches { SiteSearches(sources: sources, looseItems: looseItems) }

    // MARK: Episodes and rules

    package var episodes: Episodes {
        Episodes(
            library: library, sources: sources, feedSecrets: feedSecrets, settings: settings, home: home, clock: clock,
            caller: caller)
    }
    package var rules: Rules { Rules(library: library, caller: caller) }
    package var ruleActions: RuleActions {
        RuleActions(
            library: library, episodes: episodes, settings: settings, home: home, worker: ruleWorker,
            isOffline: isOffline)
    }

    var ruleMatcher: RuleMatcher { RuleMatcher(library: library, indexer: indexer, logins: sources.logins) }

    // MARK: Taking part

    package var accounts: Accounts { Accounts(library: library, sources: sources, eraser: eraser) }
    package var sourceChecks: SourceChecks {
        SourceChecks(library: library, sources: sources, feedSecrets: feedSecrets)
    }
    package var inbox: Inbox { Inbox(library: library, sources: sources, looseItems: looseItems, timeline: timeline) }
    var inboxChecks: InboxChecks { InboxChecks(library: library, inbox: inbox, settings: settings, clock: clock) }
    package var votes: Votes { Votes(library: library, sources: sources, resolver: itemResolver, threads: threads) }
    package var replies: Replies {
        Replies(
            sources: sources, resolver: itemResolver, threads: threads, itemLoader: itemLoader, looseItems: looseItems,
            draftsFolder: home.drafts,
            attemptsFolder: home.replyAttempts, clock: clock, caller: caller)
    }

    // MARK: People

    package var profiles: Profiles { Profiles(library: library, sources: sources, feeds: feedResolver) }
    package var people: People { People(library: library, caller: caller) }
    package var submissions: Submissions {
        Submissions(
            sources: sources, threads: threads, looseItems: looseItems, draftsFolder: home.drafts,
            attemptsFolder: home.replyAttempts, clock: clock, caller: caller)
    }

    // MARK: The user's data

    package var importer: Importer {
        Importer(
            library: library, settings: settings, registry: sources.registry, feedSecrets: feedSecrets, home: home,
            caller: caller)
    }
    package var newsboatImporter: NewsboatImporter { NewsboatImporter(library: library, importer: importer) }
    package var exporter: Exporter {
        Exporter(
            library: library, settings: settings, feedSecrets: feedSecrets, home: home, defaultFeeds: defaultFeeds,
            caller: caller)
    }
    package var sync: Sync {
        Sync(library: library, settings: settings, feedSecrets: feedSecrets, lockFile: home.locks / "sync")
    }
    package var connections: Connections {
        Connections(
            library: library, sources: sources, resolver: feedResolver, file: JSONFile(file: home.connections),
            lock: connectionLock, eraser: eraser)
    }
    private var connectionLock: ConnectionLock {
        ConnectionLock(folder: home.locks, clock: clock, notices: lockNotices)
    }
    package var serverSync: ServerSync {
        ServerSync(
            library: library, sources: sources, connections: connections, lock: connectionLock, settings: settings)
    }
    package var maintenance: Maintenance {
        Maintenance(
            library: library, indexer: indexer, settings: settings, home: home, pictureCache: pictureCache,
            feedSecrets: feedSecrets, savedArticles: savedArticles, eraser: eraser)
    }
    package var eraser: Eraser {
        let scrubber = Scrubber(
            library: library, sources: sources, home: home, partialDownloads: episodes.partialDownloads,
            pictureCache: pictureCache, secretStore: feedSecrets, indexWorker: ruleWorker.map(IndexWorker.program))
        return Eraser(
            library: library, sources: sources, home: home, secretStore: feedSecrets, scrubber: scrubber, clock: clock)
    }
    package var libraryDoctor: LibraryDoctor { LibraryDoctor(library: library) }
    package var releaseNotes: ReleaseNotes { ReleaseNotes(library: library) }

    var feedResolver: FeedResolver {
        FeedResolver(library: library, sources: sources, feedSecrets: feedSecrets, caller: caller)
    }
    var looseItems: LooseItemStore { LooseItemStore(library: library, sources: sources) }
    var loader: PageLoader {
        PageLoader(sources: sources, feedSecrets: feedSecrets, settings: settings, clock: clock)
    }
    var fetcher: FeedFetcher {
        FeedFetcher(
            library: library, loader: loader, sharedFetches: sharedFetches, feedSecrets: feedSecrets, clock: clock)
    }
}
