import AggKit
import Model
import Platform
import PluginHost
import Support
import Transport

/// Calls sources, each in a context that holds it to its own rights.
package final class Sources: Sendable {
    package let registry: Registry
    let logins: Logins
    let isOffline: Bool
    private let transport: Transport
    private let settings: SettingsStore
    private let home: Home

    init(registry: Registry, transport: Transport, settings: SettingsStore, home: Home, isOffline: Bool) {
        self.registry = registry
        self.transport = transport
        self.settings = settings
        self.home = home
        self.isOffline = isOffline
        logins = Logins(file: home.logins)
    }

    /// The world as `source` may see it.
    ///
    /// - Parameter timeout: Seconds for each request, in place of the setting.
    package func context(for source: any FeedSource, timeout: Double? = nil) throws -> SourceContext {
        context(for: source, client: try client(for: source, timeout: timeout))
    }

    func context(for source: any FeedSource, client: SourceClient) -> SourceContext {
        var context = SourceContext(http: client, cookies: client, store: store(of: source.descriptor.name))
        context.timeout = client.policy.timeout
        context.sizeLimit = client.policy.sizeLimit
        return context
    }

    /// Runs `work` with the source called `name`, as the protocol that `capability` stands for.
    func using<Ability, Value>(
        _ name: String, for capability: Capability, _ work: (Ability, SourceContext) async throws -> Value
    ) async throws -> Value {
        let able = try await registry.source(name, offering: capability, as: Ability.self)
        guard !isOffline, let source = able as? any FeedSource else { throw AggError.offline }
        do {
            return try await work(able, context(for: source))
        } catch var error as AggError where error.kind == .loginRequired && error.reason == nil {
            // A plugin's error says nothing of which source it is that a front end should offer to log in to.
            error.reason = .needsLogin(source: name)
            throw error
        }
    }

    func store(of source: String) -> JSONFile<String> { JSONFile(file: home.sourceStores / "\(source).json") }

    /// - Parameter isLoggingIn: Whether the hosts that the source contacts become its own.
    func client(for source: any FeedSource, timeout: Double? = nil, isLoggingIn: Bool = false) throws -> SourceClient {
        let descriptor = source.descriptor
        var policy = policy(cookies: try cookieAccess(of: descriptor), pacedBy: [descriptor])
        policy.timeout = timeout ?? policy.timeout
        return SourceClient(
            transport: transport, policy: policy, isOffline: isOffline,
            cache: source is PluginSource ? ResponseCache(folder: home.responses) : nil, claimsHosts: isLoggingIn)
    }

    /// A client for any page on the web.
    ///
    /// - Parameter paces: Seconds between requests, by host, where no source declares that.
    func openWeb(paces: [String: Double]) throws -> SourceClient {
        var policy = policy(cookies: .openWeb(guarding: try sessionHosts()), pacedBy: [])
        policy.paces.merge(paces) { declared, _ in declared }
        return SourceClient(transport: transport, policy: policy, isOffline: isOffline, cache: nil, claimsHosts: false)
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

    private func cookieAccess(of descriptor: SourceDescriptor) throws -> CookieAccess {
        let sessions = try sessionHosts()
        // A feed, or a link in one, is a stranger's choice of address, so it never carries a session.
        if descriptor.scopesItemsByFeed { return .openWeb(guarding: sessions) }
        let own = Set(descriptor.hosts).union(try logins.all()[descriptor.name]?.hosts ?? [])
        return .own(own, guarding: sessions.subtracting(own))
    }

    private func policy(cookies: CookieAccess, pacedBy descriptors: [SourceDescriptor]) -> Transport.Policy {
        var policy = Transport.Policy(cookies: cookies)
        for descriptor in registry.builtIn.map(\.descriptor) + descriptors {
            guard let pace = descriptor.pace else { continue }
            for host in descriptor.hosts { policy.paces[host] = pace }
        }
        let settings = settings.current
        policy.timeout = Double(settings[.timeout])
        policy.sizeLimit = settings.sizeLimit
        return policy
    }
}

extension AggError {
    static let offline = AggError(.unreachable, "That is not stored on this machine.", reason: .offline)
}
