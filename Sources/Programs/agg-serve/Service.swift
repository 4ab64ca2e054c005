import AccessControl
import AggKit
import AppAPI
import BuiltInSources
import Glibc
import HTTPServer
import Host
import Model
import Platform
import Preferences
import Subprocess
import TLS
import Web

/// The running server: it listens, keeps the feeds fresh, and ends on a signal.
struct Service {
    /// How long the end waits for the library, which another process may be holding.
    private static let shutdownTimeout = Duration.seconds(5)

    private let options: ServerJob.Options
    private let host: Aggregator
    private let launchPage = LaunchPage()

    init(_ options: ServerJob.Options) throws {
        self.options = options
        let agg = Path(options.agg)
        var configuration = Configuration.withBuiltInSources(agg: agg)
        configuration.settings = { SettingDefinition.all }
        configuration.caller = .remote
        configuration.repeatsQueries = true
        configuration.ruleWorker = RuleWorker.program(agg: agg, for: .remote)
        configuration.isOffline = options.isOffline
        if options.isVerbose { configuration.log = Log.say }
        host = try Aggregator(configuration)
    }

    func run() async throws {
        Memory.limitHeaps()
        let (stops, stop) = AsyncStream<Void>.makeStream()
        Interruption.install { stop.yield() }
        let authenticator = try Authenticator(file: AccessFile(host.home.serverAccess), clock: host.clock)
        let socket = try ListeningSocket(host: options.host, port: options.port)
        let endpoint = Endpoint(socket: socket, options: options)
        try requirePassword(of: authenticator, ifExposed: endpoint)
        let identity = try identity(for: endpoint)
        let rules = RequestRules(names: endpoint.names)
        let reader = WebReader(host: host, authenticator: authenticator, rules: rules, identity: identity)
        let api = AppAPI(host: host, authenticator: authenticator, rules: rules)
        let redirect = HTTPSRedirect(authenticator: authenticator, rules: rules)
        let encryption = identity.map { Server.Encryption(identity: $0, plainHandler: redirect) }
        let banner = StartupBanner(endpoint: endpoint, authenticator: authenticator)
        try Server.start(Router(api: api, reader: reader), on: socket, encryption: encryption)
        banner.showProtection(identity?())
        try Descriptor.output.write(endpoint.address + "\n")

        if options.opensBrowser {
            inBackground { try await launchPage.open(endpoint.address, signingInWith: authenticator) }
        }
        inBackground { try await banner.show() }
        inBackground { try await reader.relayChanges(onProblem: Log.report) }
        inBackground { try await BackgroundRefresh(host: host, api: api, requests: reader.refreshRequests).run() }
        for await _ in stops { break }
        await end()
    }

    private func requirePassword(of authenticator: Authenticator, ifExposed endpoint: Endpoint) throws {
        guard try !authenticator.file.hasPassword, endpoint.isExposed else { return }
        throw AggError(
            .misuse, "Other devices can reach \(endpoint.socket.address), so the server needs a password.",
            remedy: "Set one with `agg serve password`.")
    }

    /// - Returns: `nil` if the server is to speak plain HTTP.
    private func identity(for endpoint: Endpoint) throws -> IdentityProvider? {
        if let files = options.tls {
            let identity = try Identity(chain: Self.text(of: files.certificate), key: Self.text(of: files.key))
            return { identity }
        }
        guard endpoint.makesCertificate else { return nil }
        let certificate = try OwnCertificate(
            file: AuthorityFile(host.home.serverCertificates), hosts: endpoint.certifiedHosts, machine: .current,
            clock: host.clock)
        if certificate.isNew {
            Log.say("A new certificate was made for this server's names, so no device trusts it yet.")
        }
        return { certificate.identity(onProblem: Log.report) }
    }

    private static func text(of file: String) throws -> String {
        String(decoding: try Path(file).read(limit: 1_000_000), as: UTF8.self)
    }

    private func inBackground(_ work: @escaping @Sendable () async throws -> Void) {
        Task {
            do {
                try await work()
            } catch {
                Log.report(AggError(error))
            }
        }
    }

    /// Closes the library, so that its write-ahead log is merged and removed, and exits.
    ///
    /// Every change is a transaction or an atomic write, so requests that are under way need not be waited for.
    private func end() async -> Never {
        launchPage.remove()
        inBackground {
            try await Task.sleep(for: Self.shutdownTimeout)
            Self.exit()
        }
        do {
            try await host.shutDown()
        } catch {
            Log.report(AggError(error))
        }
        Self.exit()
    }

    private static func exit() -> Never {
        Child.killAll()
        _exit(0)
    }
}
