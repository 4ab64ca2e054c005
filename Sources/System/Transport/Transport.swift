import AggKit
import FoundationEssentials
import Platform
import Support

/// Carries every request of the process, with one cookie jar and one schedule for each host.
package final class Transport: Sendable {
    /// The terms on which one source's requests are made.
    package struct Policy: Sendable {
        package var cookies: CookieAccess
        /// By host.
        package var rateLimits: [String: RateLimit] = [:]
        /// The rate limit of each host that ``rateLimits`` does not name.
        package var defaultRateLimit: RateLimit?
        /// Whether these are background requests, which wait for the token bucket of their host's rate limit.
        package var isBulk = false
        /// Seconds for a request and its redirects, not counting time spent waiting for a turn.
        package var timeout: Double = 30
        package var sizeLimit = 100_000_000
        /// `nil` allows any address.
        package var addressPolicy: AddressPolicy?
        /// Is shown each address before it is requested, after a redirect too, and throws to refuse it.
        package var screen: @Sendable (WebAddress) throws -> Void = { _ in }
        /// Added to each request to their origin, but to none after a redirect has left it.
        package var secrets: SiteSecrets?
        /// What large answers count against. Without one they come into memory at once.
        package var claim: AnswerBudget.Claim?

        package init(cookies: CookieAccess) { self.cookies = cookies }
    }

    /// What came of an exchange, and how long it spent on the network.
    private struct Attempt {
        let outcome: Result<Exchange.Result, any Error>
        let elapsed: Duration
        /// Whether it timed out so late that this process, and not the server, must have stood still.
        var wasInterrupted = false
    }

    /// A timeout that is noticed later than this means that the process was suspended.
    private static let longestOverrun = Duration.seconds(2)
    /// The connect timeout for trying https. A firewall may drop the port, which must not cost a full timeout.
    private static let httpsTrialTimeout = Duration.seconds(5)

    package let jar: CookieJar
    private let rateLimiter: RateLimiter
    private let pauses: Pauses
    private let gates = Gates()
    private let network: any Network
    private let clock: any WallClock
    private let log: (@Sendable (String) -> Void)?

    /// - Parameter log: Receives a line for each exchange, with secrets removed.
    package init(
        cookieFile: Path, rateLimitFolder: Path, network: any Network, clock: any WallClock,
        log: (@Sendable (String) -> Void)? = nil
    ) {
        jar = CookieJar(file: cookieFile, clock: clock)
        rateLimiter = RateLimiter(folder: rateLimitFolder, clock: clock)
        pauses = Pauses(folder: rateLimitFolder, clock: clock)
        self.network = network
        self.clock = clock
        self.log = log
    }

    /// Removes the cookies and rate-limit schedules of all other sites, since they show which sites were visited.
    package func forgetSites(except hosts: Set<String>) async throws {
        try await jar.removeCookies(exceptFor: hosts)
        try await rateLimiter.forgetSchedules(except: hosts)
    }

    /// Sends `request`. Redirects are followed here and not by libcurl, so that rate limits and cookie access apply to
    /// each hop.
    ///
    /// - Parameter sink: Takes the body of a success, which may then be of any size and take any time.
    package func send(_ request: HTTPRequest, policy: Policy, into sink: (any BodySink)? = nil) async throws
        -> HTTPResponse
    {
        let chain = try RedirectChain(request, access: policy.cookies, secrets: policy.secrets)
        if let secure = try chain.upgradedToHTTPS(),
            let response = try await tryHTTPS(secure, policy: policy, into: sink)
        {
            return response
        }
        return try await follow(chain, policy: policy, into: sink)
    }

    /// - Returns: `nil` if the site has no https, or does not serve the address there.
    private func tryHTTPS(_ chain: RedirectChain, policy: Policy, into sink: (any BodySink)?) async throws
        -> HTTPResponse?
    {
        do {
            let response = try await follow(chain, policy: policy, into: sink, isHTTPSTrial: true)
            if response.redirectTarget.map(chain.returnsToHTTP) == true { return nil }
            let isServedThere = response.status < 400 || response.status == 401 || response.status == 429
            return isServedThere ? response : nil
        } catch let error as AggError
            where error.kind == .unreachable
            || [.tlsFailed, .untrustedCertificate, .forbiddenAddress].contains(error.reason)
        {
            return nil
        }
    }

    private func follow(
        _ start: RedirectChain, policy: Policy, into sink: (any BodySink)?, isHTTPSTrial: Bool = false
    ) async throws -> HTTPResponse {
        var chain = start
        var remaining = Duration.seconds(policy.timeout)
        while true {
            if policy.addressPolicy?.allows(chain.address) == false {
                throw AggError.forbiddenAddress(chain.address.host)
            }
            try policy.screen(chain.address)
            let (request, address) = try chain.nextRequest()
            let exchange = Exchange(
                request: request, address: address, timeout: remaining, sizeLimit: policy.sizeLimit, sink: sink,
                addressPolicy: policy.addressPolicy, claim: policy.claim,
                connectTimeout: isHTTPSTrial ? Self.httpsTrialTimeout : nil,
                allowsPlainHTTP: policy.secrets?.allowsPlainHTTP == true)
            var attempt = try await attemptInTurn(exchange, access: chain.access, policy: policy)
            let isRepeatable = exchange.request.method == .get && sink == nil
            if attempt.wasInterrupted, isRepeatable {
                attempt = try await attemptInTurn(exchange, access: chain.access, policy: policy)
            }
            let result = try attempt.outcome.get()
            var response = result.response
            response.url = chain.url
            guard request.followsRedirects, let target = response.redirectTarget else {
                response.permanentURL = chain.permanentURL
                // This may wait for other requests to end, so it must come after the host's gate has been left.
                if let overflow = result.overflow { response.body = try await overflow.joined(to: response.body) }
                return response
            }
            if isHTTPSTrial, chain.returnsToHTTP(target) { return response }
            try chain.follow(to: target, status: response.status)
            // Time beyond the timeout means that this process was suspended, so it is not counted against the site.
            if attempt.elapsed < remaining { remaining -= attempt.elapsed }
        }
    }

    private func attemptInTurn(_ exchange: Exchange, access: CookieAccess, policy: Policy) async throws -> Attempt {
        let host = exchange.address.host
        let rateLimit = policy.rateLimits[host] ?? policy.defaultRateLimit
        let attempt: @Sendable () async throws -> Attempt = { [self] in
            try await gates.gate(for: host).pass {
                try await waitForTurn(at: exchange.address, rateLimit: rateLimit, isBulk: policy.isBulk)
                let attempt = try await gates.transfers.pass { await self.attempt(exchange, access: access) }
                if case .success(let result) = attempt.outcome {
                    await pauses.record(result.response, from: exchange.address, isRateLimited: rateLimit != nil)
                }
                let hidesAddress = policy.secrets?.hidesAddress == true
                log?(Self.logLine(for: attempt, of: exchange, hidingAddress: hidesAddress))
                return attempt
            }
        }
        let mayWaitLong = policy.isBulk && rateLimit?.bucket != nil
        return mayWaitLong ? try await gates.bulkQueue(for: host).pass(attempt) : try await attempt()
    }

    private func waitForTurn(at address: WebAddress, rateLimit: RateLimit?, isBulk: Bool) async throws {
        try await pauses.waitOrRefuse(address)
        guard let rateLimit else { return }
        try await rateLimiter.waitForTurn(at: address.host, rateLimit: rateLimit, isBulk: isBulk)
        // A pause may have begun during that wait.
        try await pauses.waitOrRefuse(address)
    }

    private func attempt(_ exchange: Exchange, access: CookieAccess) async -> Attempt {
        let started = ContinuousClock.now
        let startDate = clock.now
        do {
            let result = try await performWithCookies(exchange, access: access)
            return Attempt(outcome: .success(result), elapsed: started.duration(to: .now))
        } catch {
            let elapsed = started.duration(to: .now)
            // In a paused virtual machine only the time of day moves on.
            let elapsedByDate = Duration.seconds(clock.now.timeIntervalSince(startDate))
            let isLate = max(elapsed, elapsedByDate) > exchange.timeout + Self.longestOverrun
            let isTimeout = (error as? AggError)?.reason == .timedOut
            return Attempt(outcome: .failure(error), elapsed: elapsed, wasInterrupted: isTimeout && isLate)
        }
    }

    private func performWithCookies(_ exchange: Exchange, access: CookieAccess) async throws -> Exchange.Result {
        let host = exchange.address.host
        var exchange = exchange
        exchange.cookies = try await jar.offer(to: host, access: access)
        let result = try await network.perform(exchange)
        if let offered = exchange.cookies, let resulting = result.cookies {
            await jar.record(offered: offered, resulting: resulting, from: host, access: access)
        }
        return result
    }

    private static func logLine(for attempt: Attempt, of exchange: Exchange, hidingAddress: Bool) -> String {
        let outcome =
            switch attempt.outcome {
            case .success(let result):
                "\(result.response.status), \(result.response.body.count + (result.overflow?.count ?? 0)) bytes"
            case .failure: "no answer"
            }
        let milliseconds = Int(attempt.elapsed / .milliseconds(1))
        let origin = "\(exchange.address.scheme)://\(exchange.address.authority)"
        let address = hidingAddress ? origin + "/…" : exchange.address.loggable
        return "\(exchange.request.method.rawValue) \(address): \(outcome), \(milliseconds) ms"
    }
}
