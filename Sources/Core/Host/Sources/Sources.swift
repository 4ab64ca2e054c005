import AggKit
import Library
import Model
import Platform
import PluginHost
import Support
import Synchronization
import Transport

/// Calls sources, each in a context that holds it to its own rights.
package final class Sources: Sendable {
    /// What a client is for.
    enum Purpose: Equatable {
        case ordinary
        /// Work that nobody is waiting for.
        case bulk
        /// The hosts that the source contacts become its own, as have those of the login's earlier steps.
        /// `servers` are those that the user named in it.
        case login(claimed: Set<String>, servers: Set<String>)
    }

    /// Whether the current task must make no request, whatever the rest of the process may.
    @TaskLocal static var isTaskOffline = false

    package let registry: Registry
    let logins: Logins
    /// The ordinary feeds whose addresses came from a plugin, and so are fetched from the internet only.
    ///
    /// The user's own feeds may be anywhere. Without this a plugin could reach a private network through one, by a
    /// name that resolves there or by a redirect.
    let proposedFeeds: HashedSet<FeedAddress>
    private let transport: Transport
    private let settings: SettingsStore
    private let library: Library
    private let configuration: Configuration
    /// The transports of plugins without a login, by plugin name. See ``transport(for:isLoggingIn:)``.
    private let guestTransports = Mutex<[String: Transport]>([:])

    init(
        registry: Registry, transport: Transport, settings: SettingsStore, library: Library,
        configuration: Configuration
    ) {
        self.registry = registry
        self.library = library
        self.configuration = configuration
        self.transport = transport
        self.settings = settings
        logins = Logins(file: configuration.home.logins)
        // The key cannot clash with a plugin's name, which begins with a letter.
        proposedFeeds = HashedSet(file: JSONFile(file: configuration.home.pluginServers), key: ":feeds")
    }

    var isOffline: Bool { configuration.isOffline || Self.isTaskOffline }
    private var home: Home { configuration.home }
    /// Whether every request is held to an ``AddressPolicy``, as a server's are. A plugin's always are.
    private var limitsAddresses: Bool { configuration.caller == .remote }

    /// The context for `source`, outside any one feed.
    package func context(for source: any FeedSource) throws -> SourceContext {
        context(for: source, client: try client(for: source))
    }

    /// The context for `source` while it works on the feed at `address`.
    ///
    /// - Parameter timeout: Seconds for each request, in place of the setting.
    func context(
        for source: any FeedSource, at address: FeedAddress, timeout: Double? = nil, siteSecrets: SiteSecrets? = nil,
        claim: AnswerBudget.Claim? = nil
    ) throws -> SourceContext {
        let client = try client(for: source, at: address, timeout: timeout, siteSecrets: siteSecrets, claim: claim)
        var context = context(for: source, client: client)
        if let plugin = source as? PluginSource, !plugin.sandbox.granted.network {
            context.vetFeed = { [addressPolicy = addressPolicy(of: plugin)] in
                try await addressPolicy.vet($0, namedFor: address)
            }
        }
        return context
    }

    func context(for source: any FeedSource, client: SourceClient) -> SourceContext {
        let name = source.descriptor.name
        var context = SourceContext(
            http: client, cookies: client, store: store(of: name),
            secrets: secrets(of: name, isLoggingIn: client.isLoggingIn))
        context.timeout = client.policy.timeout
        context.sizeLimit = client.policy.sizeLimit
        return context
    }

    /// Runs `work` with the source called `name`, as the protocol that `capability` stands for.
    ///
    /// - Parameter isBulk: Whether nobody is waiting for the result.
    func using<Ability, Value>(
        _ name: String, for capability: Capability, isBulk: Bool = false,
        _ work: (Ability, SourceContext) async throws -> Value
    ) async throws -> Value {
        let able = try await registry.source(name, offering: capability, as: Ability.self)
        guard !isOffline, let source = able as? any FeedSource else { throw AggError.offline }
        do {
            let client = try client(for: source, purpose: isBulk ? .bulk : .ordinary)
            return try await work(able, context(for: source, client: client))
        } catch var error as AggError where error.kind == .loginRequired && error.reason == nil {
            // Add the source's name, so that a front end can offer to log in to it.
            error.reason = .needsLogin(source: name)
            throw error
        }
    }

    func store(of source: String) -> JSONFile<String> { JSONFile(file: home.sourceStores / "\(source).json") }

    func secrets(of source: String, isLoggingIn: Bool = false) -> SecretStore {
        let file = JSONFile<String>(file: home.sourceSecrets / "\(source).json")
        return SecretStore(source: source, file: file, logins: logins, isLoggingIn: isLoggingIn)
    }

    /// - Parameter address: The feed or the pasted address that the source is to work on, if there is one.
    func client(
        for source: any FeedSource, at address: FeedAddress? = nil, timeout: Double? = nil,
        siteSecrets: SiteSecrets? = nil, claim: AnswerBudget.Claim? = nil, purpose: Purpose = .ordinary
    ) throws -> SourceClient {
        let descriptor = source.descriptor
        let login = try logins.all()[descriptor.name]
        let addressPolicy = (address?.addressPolicy ?? .internetOnly).trusting(
            purpose.servers.union(login?.hosts ?? []))
        let cookies = try cookieAccess(of: source, purpose: purpose)
        var policy = policy(cookies: cookies, rateLimitedBy: [descriptor], addressPolicy: addressPolicy)
        policy.timeout = timeout ?? policy.timeout
        policy.secrets = siteSecrets
        policy.claim = claim
        policy.isBulk = purpose == .bulk
        // A federated service has no hosts to declare, so its limits hold on whichever server it contacts.
        if descriptor.hosts.isEmpty, !descriptor.limits.isEmpty {
            policy.defaultRateLimit = RateLimit(0, limits: descriptor.limits)
        }
        guard let plugin = source as? PluginSource else {
            if let address, try proposedFeeds.contains(address) { policy.addressPolicy = .internetOnly }
            return SourceClient(
                transport: transport, policy: policy, isOffline: isOffline, cache: nil, isLoggingIn: purpose.isLogin)
        }
        return try client(for: plugin, at: address, policy: policy, purpose: purpose)
    }

    /// The client for a plugin, which is not trusted and so has fewer rights than a built-in source.
    private func client(for plugin: PluginSource, at address: FeedAddress?, policy: Transport.Policy, purpose: Purpose)
        throws -> SourceClient
    {
        let name = plugin.descriptor.name
        // A plugin with a built-in source's name would get that source's session and store.
        guard !registry.builtIn.contains(where: { $0.descriptor.name == name }) else {
            throw AggError(.misuse, "A plugin cannot be called `\(name)`.", remedy: "That is a built-in source's name.")
        }
        let pluginAddressPolicy = addressPolicy(of: plugin)
        let addressPolicy = AddressPolicy.internetOnly.trusting(
            try pluginAddressPolicy.servers(for: address).union(purpose.servers))
        var policy = policy
        policy.addressPolicy = plugin.sandbox.granted.network ? addressPolicy.withPrivateNetworks : addressPolicy
        let serversOfFeeds: @Sendable () async throws -> Set<String> = {
            try await pluginAddressPolicy.serversOfFeeds()
        }
        return SourceClient(
            transport: try transport(for: plugin, isLoggingIn: purpose.isLogin), policy: policy, isOffline: isOffline,
            cache: ResponseCache(folder: home.responses), isLoggingIn: purpose.isLogin,
            moreServers: address == nil ? serversOfFeeds : nil)
    }

    private func addressPolicy(of plugin: PluginSource) -> PluginAddressPolicy {
        PluginAddressPolicy(
            plugin: plugin.descriptor.name, library: library, logins: logins,
            introduced: HashedSet(file: JSONFile(file: home.pluginServers), key: plugin.descriptor.name),
            proposedFeeds: proposedFeeds)
    }

    /// The transport for a plugin. Until it has a login it gets a cookie jar of its own, because in the shared jar the
    /// hosts that it declares may hold the cookies of the user's feeds.
    private func transport(for plugin: PluginSource, isLoggingIn: Bool) throws -> Transport {
        let name = plugin.descriptor.name
        guard !plugin.descriptor.hosts.isEmpty, !isLoggingIn, try logins.all()[name] == nil else { return transport }
        return guestTransports.withLock { transports in
            if let known = transports[name] { return known }
            let made = Transport(
                cookieFile: home.sourceStores / "\(name).cookies", rateLimitFolder: home.rateLimits,
                network: configuration.network, clock: configuration.clock, log: configuration.log)
            transports[name] = made
            return made
        }
    }

    /// A client for any page on the web.
    ///
    /// - Parameter rateLimits: Seconds between requests, by host, where no source declares that.
    /// - Parameter isInternetOnly: Whether to refuse a private network whoever the caller is.
    func openWeb(
        rateLimits: [String: Double] = [:], addressPolicy: AddressPolicy, isInternetOnly: Bool = false,
        siteSecrets: SiteSecrets? = nil
    ) throws -> SourceClient {
        var policy = policy(
            cookies: .openWeb(guarding: try sessionHosts()), rateLimitedBy: [], addressPolicy: addressPolicy)
        if isInternetOnly { policy.addressPolicy = .internetOnly }
        policy.secrets = siteSecrets
        policy.rateLimits.merge(rateLimits.mapValues { RateLimit($0) }) { declared, _ in declared }
        return SourceClient(transport: transport, policy: policy, isOffline: isOffline, cache: nil, isLoggingIn: false)
    }

    /// The hosts that hold a session, or that a built-in source would keep one on.
    func sessionHosts() throws -> Set<String> {
        Set(registry.builtIn.flatMap(\.descriptor.hosts) + (try logins.all().values.flatMap(\.hosts)))
    }

    /// Removes the cookies and rate limits of all sites except these and those that hold a session.
    func forgetSites(except hosts: Set<String>) async throws {
        try await transport.forgetSites(except: hosts.union(sessionHosts()))
    }

    /// Removes the cookies that reach `hosts`, but none that another session depends on.
    func removeCookies(ofSessionOn hosts: Set<String>) async throws {
        let access = CookieAccess.own(hosts, guarding: try sessionHosts().subtracting(hosts))
        try await transport.jar.removeCookies(for: hosts, access: access)
    }

    private func cookieAccess(of source: any FeedSource, purpose: Purpose) throws -> CookieAccess {
        let descriptor = source.descriptor
        let sessions = try sessionHosts()
        // A feed, or a link in one, is a stranger's choice of address, so it never carries a session.
        if descriptor.scopesItemsByFeed { return .openWeb(guarding: sessions) }
        let held = try logins.all()[descriptor.name]?.hosts
        var own = purpose.claimed.union(held ?? [])
        if source is PluginSource {
            // A declared host joins a session only at a login, which first clears the cookies that feeds left there.
            let declared = held == nil || purpose.isLogin ? descriptor.hosts : []
            own.formUnion(declared.filter { !CookieAccess.host($0, covers: sessions) })
            own.subtract(registry.builtIn.flatMap(\.descriptor.hosts))
        } else {
            own.formUnion(descriptor.hosts)
        }
        return .own(own, guarding: sessions.subtracting(own))
    }

    private func policy(
        cookies: CookieAccess, rateLimitedBy descriptors: [SourceDescriptor], addressPolicy: AddressPolicy
    )
        -> Transport.Policy
    {
        var policy = Transport.Policy(cookies: cookies)
        if limitsAddresses { policy.addressPolicy = addressPolicy }
        for descriptor in registry.builtIn.map(\.descriptor) + descriptors {
            guard descriptor.pace != nil || !descriptor.limits.isEmpty else { continue }
            let rateLimit = RateLimit(descriptor.pace ?? 0, limits: descriptor.limits)
            for host in descriptor.hosts { policy.rateLimits[host] = rateLimit }
        }
        // A source is not held to its own screen.
        let screens = registry.screens.filter { source in !descriptors.contains { $0.name == source.descriptor.name } }
        policy.screen = { address in
            do {
                for source in screens { try source.screen(address, for: .fetching) }
            } catch let refusal as AggError {
                // An address that gets this far is a publisher's or a redirect's, so it is no mistake of the user's.
                throw AggError(.failed, refusal.problem, remedy: refusal.remedy)
            }
        }
        let settings = settings.current
        policy.timeout = Double(settings[.timeout])
        policy.sizeLimit = settings.sizeLimit
        return policy
    }
}

extension Sources.Purpose {
    fileprivate var isLogin: Bool { if case .login = self { true } else { false } }
    fileprivate var claimed: Set<String> { if case .login(let claimed, _) = self { claimed } else { [] } }
    fileprivate var servers: Set<String> { if case .login(_, let servers) = self { servers } else { [] } }
}

extension CookieAccess {
    /// Whether `host` is one of `sessions` or a domain above one, so that its cookies may belong to that session.
    fileprivate static func host(_ host: String, covers sessions: Set<String>) -> Bool {
        sessions.contains { $0 == host || $0.hasSuffix("." + host) }
    }
}

extension AggError {
    package static let offline = AggError(.unreachable, "That is not stored on this machine.", reason: .offline)
}
