import Admission
import AggKit
import AppAPI
import Glibc
import HTTPServer
import HackerNews
import Host
import Model
import Platform
import Preferences
import Subprocess
import Web

/// The running server: it listens, keeps the feeds fresh, and ends on a signal.
struct Service {
    /// How long the end waits for the library, which another process may be holding.
    private static let shutdownTimeout = Duration.seconds(5)

    private let options: ServerJob.Options
    private let host: Aggregator

    init(_ options: ServerJob.Options) throws {
        self.options = options
        let agg = Path(options.agg)
        var configuration = Configuration(
            home: Home(), sources: HackerNewsSource.family, defaultFeeds: [FeedKey(HackerNewsSource.frontPage)],
            agg: agg)
        configuration.settings = SettingDefinition.all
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
        let listenName = IPAddress(options.host) == nil ? [options.host] : []
        let rules = RequestRules(names: options.names + listenName)
        let doorkeeper = try Doorkeeper(file: AccessFile(host.home.serverAccess), clock: host.clock)
        let reader = WebReader(host: host, doorkeeper: doorkeeper, rules: rules)
        let api = AppAPI(host: host, doorkeeper: doorkeeper, rules: rules)
        let identity = try identity()
        let socket = try ListeningSocket(host: options.host, port: options.port)
        let invitation = Invitation(socket: socket, options: options, doorkeeper: doorkeeper)
        try invitation.requirePasswordIfExposed()
        try Server.start(Switchboard(api: api, reader: reader), on: socket, identity: identity)
        try Descriptor.output.write(invitation.address + "\n")

        inBackground { try await invitation.show() }
        inBackground { try await reader.relayChanges(onProblem: Log.report) }
        inBackground { try await BackgroundRefresh(host: host, api: api).run() }
        for await _ in stops { break }
        await end()
    }

    private func identity() throws -> Server.Identity? {
        guard let files = options.tls else { return nil }
        func text(_ file: String) throws -> String {
            String(decoding: try Path(file).read(limit: 1_000_000), as: UTF8.self)
        }
        return Server.Identity(certificate: try text(files.certificate), key: try text(files.key))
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
