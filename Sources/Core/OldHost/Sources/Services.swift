import AggKit
import Platform
import Synchronization
import Transport

/// What stands behind a ``SourceContext``: the shared transport and jar, held to one source's rights.
final class Services: HTTPClient, CookieStore {
    private let transport: Transport
    private let policy: Mutex<Transport.Policy>
    private let isOffline: Bool
    private let cache: ResponseCache?
    /// During a login, the hosts that may not be claimed. Any other that the source contacts becomes its own.
    private let othersHosts: Set<String>?

    init(
        transport: Transport, policy: Transport.Policy, isOffline: Bool, cache: ResponseCache?,
        claimingAllBut othersHosts: Set<String>? = nil
    ) {
        self.transport = transport
        self.policy = Mutex(policy)
        self.isOffline = isOffline
        self.cache = cache
        self.othersHosts = othersHosts
    }

    /// The hosts whose cookies are the source's own.
    var ownHosts: Set<String> {
        guard case .own(let hosts, _) = policy.withLock(\.cookies) else { return [] }
        return hosts
    }

    func send(_ request: HTTPRequest) async throws -> HTTPResponse {
        guard !isOffline else { throw AggError.offline }
        let host = WebAddress(request.url)?.host ?? ""
        let policy = policy(for: host)
        let hasSession = ownHosts.contains(host)
        // What a session sees is private, and so never cached.
        let isPrivate = hasSession ? try await transport.jar.hasCookies(for: host) : false
        let cache = isPrivate ? nil : cache.flatMap { $0.accepts(request) ? $0 : nil }
        let kept = cache?.response(to: request)
        var request = request
        if let kept { request.makeConditional(on: kept.validators) }
        let response = try await transport.send(request, policy: policy)
        if hasSession { try await transport.jar.save() }
        if let kept, response.status == 304 { return kept }
        cache?.keep(response, to: request)
        return response
    }

    func cookie(named name: String, for host: String) async throws -> String? {
        try await transport.jar.value(named: name, for: permitted(host))
    }

    func setCookie(_ value: String?, named name: String, for host: String) async throws {
        try await transport.jar.setValue(value, named: name, for: permitted(host))
    }

    private func permitted(_ host: String) throws -> String {
        guard policy(for: host.lowercased()).cookies.allows(host.lowercased()) else {
            throw AggError(
                .failed, "The source has no right to the cookies of \(host).", remedy: "It must declare that host.")
        }
        return host.lowercased()
    }

    private func policy(for host: String) -> Transport.Policy {
        policy.withLock { policy in
            if othersHosts?.contains(host) == false, case .own(let hosts, let guarded) = policy.cookies {
                policy.cookies = .own(hosts.union([host]), guarding: guarded)
            }
            return policy
        }
    }
}

extension AggError {
    static let offline = AggError(
        .unreachable, "That is not stored on this machine.", remedy: "Try it without --offline.")
}
