import AggKit
import FoundationEssentials
import Platform
import Support

/// Carries every request of the process, with one cookie jar and one schedule for each host.
package final class Transport: Sendable {
    /// The terms on which one source's requests are made.
    package struct Policy: Sendable {
        package var cookies: CookieAccess
        /// Seconds to leave after the last paced request, by host.
        package var paces: [String: Double] = [:]
        /// Seconds for a request and its redirects, not counting time spent waiting for a turn.
        package var timeout: Double = 30
        package var sizeLimit = 100_000_000

        package init(cookies: CookieAccess) { self.cookies = cookies }
    }

    /// What came of an exchange, and how long it spent on the network.
    private struct Attempt {
        let outcome: Result<HTTPResponse, any Error>
        let elapsed: Duration
        /// Whether it timed out so late that this process, and not the server, must have stood still.
        var wasInterrupted = false
    }

    /// A running process notices a timeout well within this.
    private static let longestOverrun = Duration.seconds(2)

    package let jar: CookieJar
    private let pacer: Pacer
    private let gates = Gates()
    private let network: any Network
    private let clock: any WallClock
    private let log: (@Sendable (String) -> Void)?

    /// - Parameter log: Receives a line for each exchange, with secrets removed.
    package init(
        cookieFile: Path, paceFolder: Path, network: any Network, clock: any WallClock,
        log: (@Sendable (String) -> Void)? = nil
    ) {
        jar = CookieJar(file: cookieFile, clock: clock)
        pacer = Pacer(folder: paceFolder, clock: clock)
        self.network = network
        self.clock = clock
        self.log = log
    }

    /// Sends `request`. Redirects are followed here rather than by libcurl, so that each hop is paced and has its
    /// right to cookies judged.
    package func send(_ request: HTTPRequest, policy: Policy) async throws -> HTTPResponse {
        var chain = try RedirectChain(request, access: policy.cookies)
        var remaining = Duration.seconds(policy.timeout)
        while true {
            let exchange = Exchange(
                request: chain.request, address: chain.address, timeout: remaining, sizeLimit: policy.sizeLimit)
            let pace = policy.paces[chain.address.host]
            var attempt = try await attemptInTurn(exchange, access: chain.access, pace: pace)
            if attempt.wasInterrupted, exchange.request.method == .get {
                attempt = try await attemptInTurn(exchange, access: chain.access, pace: pace)
            }
            var response = try attempt.outcome.get()
            guard request.followsRedirects, let target = response.redirectTarget else {
                response.permanentURL = chain.permanentURL
                return response
            }
            try chain.follow(to: target, status: response.status)
            // An answer that took longer than its timeout was waiting for this process, which is no fault of the site.
            if attempt.elapsed < remaining { remaining -= attempt.elapsed }
        }
    }

    private func attemptInTurn(_ exchange: Exchange, access: CookieAccess, pace: Double?) async throws -> Attempt {
        let host = exchange.address.host
        return try await gates.gate(for: host).pass {
            if let pace { try await pacer.waitForTurn(at: host, pace: pace) }
            let attempt = try await gates.transfers.pass { await self.attempt(exchange, access: access) }
            if pace != nil, case .success(let response) = attempt.outcome { await pacer.heed(response, from: host) }
            log?(Self.logLine(for: attempt, of: exchange))
            return attempt
        }
    }

    private func attempt(_ exchange: Exchange, access: CookieAccess) async -> Attempt {
        let started = ContinuousClock.now
        let startDate = clock.now
        do {
            let response = try await performWithCookies(exchange, access: access)
            return Attempt(outcome: .success(response), elapsed: started.duration(to: .now))
        } catch {
            let elapsed = started.duration(to: .now)
            // In a paused virtual machine only the time of day moves on.
            let elapsedByDate = Duration.seconds(clock.now.timeIntervalSince(startDate))
            let isLate = max(elapsed, elapsedByDate) > exchange.timeout + Self.longestOverrun
            let isTimeout = (error as? AggError)?.reason == .timedOut
            return Attempt(outcome: .failure(error), elapsed: elapsed, wasInterrupted: isTimeout && isLate)
        }
    }

    private func performWithCookies(_ exchange: Exchange, access: CookieAccess) async throws -> HTTPResponse {
        let host = exchange.address.host
        var exchange = exchange
        exchange.cookies = try await jar.offer(to: host, access: access)
        let result = try await network.perform(exchange)
        if let offered = exchange.cookies, let resulting = result.cookies {
            await jar.record(offered: offered, resulting: resulting, from: host, access: access)
        }
        return result.response
    }

    private static func logLine(for attempt: Attempt, of exchange: Exchange) -> String {
        let outcome =
            switch attempt.outcome {
            case .success(let response): "\(response.status), \(response.body.count) bytes"
            case .failure: "no answer"
            }
        let milliseconds = Int(attempt.elapsed / .milliseconds(1))
        return "\(exchange.request.method.rawValue) \(exchange.address.loggable): \(outcome), \(milliseconds) ms"
    }
}
