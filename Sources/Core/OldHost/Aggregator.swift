import AggKit
import OldLibrary
import Platform
import PluginHost
import Support
import Synchronization
import Syndication
import Transport

/// All that the command line and the reader share: sources, the library, settings and the work done with them.
package final class Aggregator: Sendable {
    /// What one run of the program is made of.
    package struct Configuration: Sendable {
        package var home: Home
        /// Sources for particular sites. Those for feeds, pages and commands are always present.
        package var sources: [any FeedSource]
        /// What a new library is subscribed to.
        package var defaultFeeds: [String]
        package var isOffline = false
        /// Receives a line for each request.
        package var log: (@Sendable (String) -> Void)?

        package init(home: Home, sources: [any FeedSource], defaultFeeds: [String]) {
            self.home = home
            self.sources = sources
            self.defaultFeeds = defaultFeeds
        }
    }

    /// Who is logged in to a source, and which hosts hold that session.
    struct Login: Codable {
        let user: String
        let hosts: Set<String>
    }

    package let home: Home
    package let registry: Registry
    package let isOffline: Bool
    let transport: Transport
    let defaultFeeds: [String]
    private let openLibrary = Mutex<Library?>(nil)
    private let currentSettings: Mutex<Settings>

    package init(_ configuration: Configuration) throws {
        (home, isOffline, defaultFeeds) = (configuration.home, configuration.isOffline, configuration.defaultFeeds)
        let general: [any FeedSource] = [WebFeedSource(), PageSource(), CommandSource(.exec), CommandSource(.filter)]
        registry = Registry(
            builtIn: configuration.sources + general,
            plugins: PluginCatalog(folders: home.pluginFolders, cache: home.introductions))
        transport = Transport(
            cookieFile: home.cookies, paceFolder: home.paces, network: CurlNetwork(), clock: SystemClock(),
            log: configuration.log)
        currentSettings = Mutex(try Settings(file: home.settings))
    }

    /// The library, opened on first use.
    package var library: Library {
        get throws {
            try openLibrary.withLock { open in
                let library = try open ?? Library(file: home.library, defaultFeeds: defaultFeeds)
                open = library
                return library
            }
        }
    }

    /// Saves cookies and closes the library. Call it before the process exits.
    package func finish() async throws {
        await closeLibrary()
        try await transport.jar.save()
    }

    func closeLibrary() async { await openLibrary.withLock { $0.take() }?.close() }

    // MARK: Settings

    package var settings: Settings { currentSettings.withLock { $0 } }

    /// Reads the settings again, for a process that outlives changes to them.
    @discardableResult
    package func reloadSettings() throws -> Settings {
        let settings = try Settings(file: home.settings)
        currentSettings.withLock { $0 = settings }
        return settings
    }

    /// Writes a setting at once; `nil` restores its default.
    package func set(_ setting: Setting, to value: String?) throws {
        try Settings.write(setting, value: value, to: home.settings)
        try reloadSettings()
    }

    // MARK: Contexts

    var logins: JSONFile<Login> { JSONFile(file: home.logins) }

    /// The world as `source` may see it.
    package func context(for source: any FeedSource, timeout: Double? = nil) throws -> SourceContext {
        context(for: source, services: try services(for: source, timeout: timeout), timeout: timeout)
    }

    func context(for source: any FeedSource, services: Services, timeout: Double? = nil) -> SourceContext {
        var context = SourceContext(http: services, cookies: services, store: store(of: source.descriptor.name))
        context.timeout = timeout ?? Double(settings.number(.timeout))
        context.sizeLimit = settings.number(.maxSize) * 1_000_000
        return context
    }

    func store(of source: String) -> JSONFile<String> { JSONFile(file: home.sourceStores / "\(source).json") }

    /// - Parameter source: `nil` for a request to the open web.
    func services(
        for source: (any FeedSource)?, timeout: Double? = nil, paces: [String: Double] = [:], isLoggingIn: Bool = false
    ) throws -> Services {
        let descriptor = source?.descriptor
        let logins = try logins.read()
        let own = Set(descriptor?.hosts ?? []).union(logins[descriptor?.name ?? ""]?.hosts ?? [])
        let sessions = Set(registry.builtIn.flatMap(\.descriptor.hosts) + logins.values.flatMap(\.hosts))
        // A feed, or a link in one, is a stranger's choice of address, so it never carries a session.
        var policy = Transport.Policy(
            cookies: descriptor?.scopesItemsByFeed ?? true
                ? .openWeb(guarding: sessions) : .own(own, guarding: sessions.subtracting(own)))
        policy.paces = paces
        for declaring in registry.builtIn.map(\.descriptor) + (descriptor.map { [$0] } ?? []) {
            for host in declaring.hosts { policy.paces[host] = declaring.pace ?? policy.paces[host] }
        }
        policy.timeout = timeout ?? Double(settings.number(.timeout))
        policy.sizeLimit = settings.number(.maxSize) * 1_000_000
        return Services(
            transport: transport, policy: policy, isOffline: isOffline,
            cache: source is PluginSource ? ResponseCache(folder: home.responses) : nil,
            claimingAllBut: isLoggingIn ? sessions.subtracting(own) : nil)
    }

    /// Runs `work` with the source called `name`, as the protocol that `capability` stands for.
    func using<Ability, Value>(
        _ name: String, for capability: Capability, _ work: (Ability, SourceContext) async throws -> Value
    ) async throws -> Value {
        let able = try await registry.source(name, offering: capability, as: Ability.self)
        guard !isOffline, let source = able as? any FeedSource else { throw AggError.offline }
        return try await work(able, context(for: source))
    }
}
