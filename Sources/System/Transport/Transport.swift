import AggKit
import FoundationEssentials
import Platform
import Support

/// Carries every request of the process, with one cookie jar and one pace for each host.
package final class Transport: Sendable {
    /// The terms on which one source's requests are made.
    package struct Policy: Sendable {
        package var cookies: CookieAccess
        /// Seconds between requests, by host.
        package var paces: [String: Double] = [:]
        /// Seconds for a request and its redirects, not counting time spent waiting for a turn.
        package var timeout: Double = 30
        package var sizeLimit = 100_000_000

        package init(cookies: CookieAccess) { self.cookies = cookies }
    }

    package static let redirectLimit = 10

    package let jar: CookieJar
    private let pacer: Pacer
    private let network: any Network
    private let log: (@Sendable (String) -> Void)?

    /// - Parameter log: Receives a line for each exchange, with secrets removed.
    package init(
        cookieFile: Path, paceFolder: Path, network: any Network, clock: any WallClock,
        log: (@Sendable (String) -> Void)? = nil
    ) {
        self.network = network
        jar = CookieJar(file: cookieFile, clock: clock)
        pacer = Pacer(folder: paceFolder, clock: clock)
        self.log = log
    }

    /// Sends `request`. Redirects are followed here rather than by libcurl, so that each hop is paced and has its
    /// right to cookies judged.
    package func send(_ request: HTTPRequest, policy: Policy) async throws -> HTTPResponse {
        guard var address = WebAddress(request.url) else {
            throw AggError(.failed, "`\(request.url.withoutCredentials)` is not an http or https address.")
        }
        let origin = address
        var request = request
        var remaining = Duration.seconds(policy.timeout)
        var access = policy.cookies
        var permanentURL: String?
        var isPermanent = true
        for _ in 0...Self.redirectLimit {
            access = access.visiting(address.host)
            let exchange = Exchange(
                request: request, address: address, timeout: remaining, sizeLimit: policy.sizeLimit)
            var (response, elapsed) = try await perform(exchange, access: access, pace: policy.paces[address.host])
            guard request.followsRedirects, let target = response.redirectTarget else {
                response.permanentURL = permanentURL
                return response
            }
            guard var next = WebAddress(target) else {
                throw AggError(
                    .failed, "\(address.host) redirected to an address that is not on the web.",
                    remedy: "Only http and https are followed; check the address.")
            }
            if next.authority == origin.authority, next.scheme == "https" || origin.scheme == "http" {
                next.credentials = next.credentials ?? origin.credentials
            } else {
                request.headers = request.headers.filter { !["authorization", "cookie"].contains($0.key.lowercased()) }
            }
            if response.status <= 303 { (request.method, request.body) = (.get, []) }
            isPermanent = isPermanent && (response.status == 301 || response.status == 308)
            if isPermanent { permanentURL = next.description }
            remaining -= elapsed
            address = next
        }
        throw AggError(
            .failed, "\(origin.host) redirected more than \(Self.redirectLimit) times.",
            remedy: "Open the address in a browser to see where it leads.")
    }

    private func perform(_ exchange: Exchange, access: CookieAccess, pace: Double?) async throws -> (
        HTTPResponse, Duration
    ) {
        let host = exchange.address.host
        return try await pacer.gate(for: host, pace: pace).pass {
            try await pacer.waitForTurn(at: host)
            var exchange = exchange
            if access.allows(host) { exchange.cookies = try await jar.cookies(for: host) }
            let started = ContinuousClock.now
            var outcome = "no answer"
            defer {
                let milliseconds = Int(started.duration(to: .now) / .milliseconds(1))
                log?("\(exchange.request.method.rawValue) \(exchange.address.redacted): \(outcome), \(milliseconds) ms")
            }
            let result = try await network.perform(exchange)
            if log != nil { outcome = "\(result.response.status), \(result.response.body.count) bytes" }
            if let offered = exchange.cookies, let resulting = result.cookies {
                await jar.record(offered: offered, resulting: resulting)
            }
            if result.response.status >= 400, let date = result.response.retryDate {
                await pacer.hold(host, until: date)
            }
            return (result.response, started.duration(to: .now))
        }
    }
}

/// Whose cookies a request may send and receive.
package enum CookieAccess: Sendable {
    /// A source's own hosts. A chain of redirects that touches any other host loses the right for good.
    case own(Set<String>, guarding: Set<String>)
    /// Any host but those that hold a source's session.
    case openWeb(guarding: Set<String>)

    package func allows(_ host: String) -> Bool {
        switch self {
        case .own(let hosts, _): hosts.contains(host)
        case .openWeb(let hosts): !hosts.contains(host)
        }
    }

    fileprivate func visiting(_ host: String) -> CookieAccess {
        if case .own = self, !allows(host) { .own([], guarding: []) } else { self }
    }
}

extension WebAddress {
    /// The address without credentials, and with only those parameter values that are known to be harmless.
    fileprivate var redacted: String {
        let harmless: Set = ["id", "p", "page", "how", "next", "n", "query", "tags", "limit", "sort", "day", "site"]
        var address = self
        address.credentials = nil
        address.query = query?.split(separator: "&").map { parameter in
            guard let name = String(parameter).cut(at: "=")?.before else { return "…" }
            return harmless.contains(name) ? String(parameter) : name + "=…"
        }.joined(separator: "&")
        return address.description.singleLine
    }
}
