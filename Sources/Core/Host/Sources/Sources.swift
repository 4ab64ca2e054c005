import AggKit
import Model
import Platform
import PluginHost
import Support
import Transport

/// Calls sources, each in a context that holds it to its own rights.
package final class Sources: Sendable {
    /// What a client is for.
    enum Purpose: Equatable {
        case ordinary
        /// Work that nobody is waiting for.
        case bulk
        /// The hosts that the source contacts become its own, as have those of the login's earlier steps.
        case login(claimed: Set<String>)
    }

    package let registry: Registry
    let logins: Logins
    let isOffline: Bool
    let home: Home
    let clock: any WallClock
    private let transport: Transport
    private let settings: SettingsStore
    /// Whether requests are held to a ``Reach``, as a server's are.
    private let limitsReach: Bool

    init(registry: Registry, transport: Transport, settings: SettingsStore, configuration: Configuration) {
        self.registry = registry
        self.transport = transport
        self.settings = settings
        home = configuration.home
        clock = configuration.clock
        isOffline = configuration.isOffline
        limitsReach = configuration.caller == .remote
        logins = Logins(file: home.logins)
    }

    /// The world as `source` may see it.
    package func context(for source: any FeedSource) throws -> SourceContext {
        context(for: source, client: try client(for: source))
    }

    /// The world as `source` may see it while it works on the feed at `address`.
    ///
    /// - Parameter timeout: Seconds for each request, in place of the setting.
    func context(
        for source: any FeedSource, at address: FeedAddress, timeout: Double? = nil, headers: PrivateHeaders? = nil,
        claim: AnswerBudget.Claim? = nil
    ) throws -> SourceContext {
        let client = try client(for: source, timeout: timeout, reach: address.reach, headers: headers, claim: claim)
        return context(for: source, client: client)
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
            // The error says nothing of which source it is that a front end should offer to log in to.
            error.reason = .needsLogin(source: name)
            throw error
        }
    }

    func store(of source: String) -> JSONFile<String> { JSONFile(file: home.sourceStores / "\(source).json") }

    func secrets(of source: String, isLoggingIn: Bool = false) -> SecretStore {
        let file = JSONFile<String>(file: home.sourceSecrets / "\(source).json")
        return SecretStore(source: source, file: file, logins: logins, isLoggingIn: isLoggingIn)
    }

    func client(
        for source: any FeedSource, timeout: Double? = nil, reach: Reach = .internetOnly,
        headers: PrivateHeaders? = nil, claim: AnswerBudget.Claim? = nil, purpose: Purpose = .ordinary
    ) throws -> SourceClient {
        let descriptor = source.descriptor
        let claimed: Set<String>? = if case .login(let claimed) = purpose { claimed } else { nil }
        let reach = reach.trusting(try logins.all()[descriptor.name]?.hosts ?? [])
        let cookies = try cookieAccess(of: descriptor, claimed: claimed ?? [])
        var policy = policy(cookies: cookies, pacedBy: [descriptor], reach: reach)
        policy.timeout = timeout ?? policy.timeout
        policy.privateHeaders = headers
        policy.claim = claim
        policy.isBulk = purpose == .bulk
        return SourceClient(
            transport: transport, policy: policy, isOffline: isOffline,
            cache: source is PluginSource ? ResponseCache(folder: home.responses) : nil, isLoggingIn: claimed != nil)
    }

    /// A client for any page on the web.
    ///
    /// - Parameter paces: Seconds between requests, by host, where no source declares that.
    func openWeb(paces: [String: Double], reach: Reach = .internetOnly) throws -> SourceClient {
        var policy = policy(cookies: .openWeb(guarding: try sessionHosts()), pacedBy: [], reach: reach)
        policy.paces.merge(paces.mapValues { Pace($0) }) { declared, _ in declared }
        return SourceClient(transport: transport, policy: policy, isOffline: isOffline, cache: nil, isLoggingIn: false)
    }

    /// The hosts that hold a session, or that a built-in source would keep one on.
    func sessionHosts() throws -> Set<String> {
        Set(registry.builtIn.flatMap(\.descriptor.hosts) + (try logins.all().values.flatMap(\.hosts)))
    }

    /// Removes the cookies that reach `hosts`, but none that another session depends on.
    func removeCookies(ofSessionOn hosts: Set<String>) async throws {
        let access = CookieAccess.own(hosts, guarding: try sessionHosts().subtracting(hosts))
        try await transport.jar.removeCookies(for: hosts, access: access)
    }

    private func cookieAccess(of descriptor: SourceDescriptor, claimed: Set<String>) throws -> CookieAccess {
        let sessions = try sessionHosts()
        // A feed, or a link in one, is a stranger's choice of address, so it never carries a session.
        if descriptor.scopesItemsByFeed { return .openWeb(guarding: sessions) }
        let own = claimed.union(descriptor.hosts).union(try logins.all()[descriptor.name]?.hosts ?? [])
        return .own(own, guarding: sessions.subtracting(own))
    }

    private func policy(cookies: CookieAccess, pacedBy descriptors: [SourceDescriptor], reach: Reach)
        -> Transport.Policy
    {
        var policy = Transport.Policy(cookies: cookies)
        if limitsReach { policy.reach = reach }
        for descriptor in registry.builtIn.map(\.descriptor) + descriptors {
            guard descriptor.pace != nil || !descriptor.limits.isEmpty else { continue }
            let pace = Pace(descriptor.pace ?? 0, limits: descriptor.limits)
            for host in descriptor.hosts { policy.paces[host] = pace }
        }
        let settings = settings.current
        policy.timeout = Double(settings[.timeout])
        policy.sizeLimit = settings.sizeLimit
        return policy
    }
}

extension AggError {
    package static let offline = AggError(.unreachable, "That is not stored on this machine.", reason: .offline)
}
