import AccessControl
import AggKit
import AppAPI
import FoundationEssentials
import HTTPServer
import HackerNews
import Host
import Model
import Platform
import StandIn
import Synchronization
import Testing
import Transport

/// One `agg` that serves the API at `server.example`, and another that can connect to it, on one fake clock.
final class World: Sendable {
    /// Stands between a client and the server. It may change or refuse a request, or its answer.
    typealias Meddler =
        @Sendable (ServerRequest, _ forward: (ServerRequest) async -> ServerResponse) async throws -> ServerResponse

    final class Line: Network {
        let publishers = FakeNetwork()
        let api = Mutex<AppAPI?>(nil)
        let meddler = Mutex<Meddler>({ await $1($0) })
        let requests = Mutex<[ServerRequest]>([])

        func perform(_ exchange: Exchange) async throws -> Exchange.Result {
            let address = exchange.address
            guard address.host == World.name, let api = api.withLock({ $0 }) else {
                return try await publishers.perform(exchange)
            }
            var headers = Dictionary(exchange.request.headers.map { ($0.key.lowercased(), $0.value) }) { $1 }
            headers["host"] = address.host
            let target = address.path + "?" + (address.query ?? "")
            var request = ServerRequest(method: exchange.request.method.rawValue, target: target, headers: headers)
            request.body = exchange.request.body
            requests.withLock { $0.append(request) }
            let answer = try await meddler.withLock { $0 }(request) { await api.respond(to: $0) }
            guard answer.body.count <= exchange.sizeLimit else {
                throw AggError.tooLarge("the answer", limit: exchange.sizeLimit)
            }
            return Exchange.Result(
                response: HTTPResponse(
                    url: exchange.responseURL, status: Int(answer.status.rawValue), headers: answer.headers,
                    body: answer.body))
        }
    }

    static let name = "server.example"
    static let password = "sample password"

    let folder: Path
    let clock = FakeClock()
    /// The command line on the server's machine.
    let server: Aggregator
    let client: Aggregator
    let api: AppAPI
    let authenticator: Authenticator
    let serversLine = Line()
    let line = Line()
    let token: String

    init() async throws {
        folder = try Path.makeTemporaryDirectory()
        var configuration = Self.configuration(in: folder / "server", clock: clock, line: serversLine)
        server = try Aggregator(configuration)
        configuration.caller = .remote
        authenticator = try Authenticator(file: AccessFile(server.home.serverAccess), clock: clock)
        api = AppAPI(
            host: try Aggregator(configuration), authenticator: authenticator, rules: RequestRules(names: [Self.name]))
        client = try Aggregator(Self.configuration(in: folder / "client", clock: clock, line: line))
        line.api.withLock { [api] in $0 = api }
        try authenticator.file.setPassword(Self.password)
        token = try await authenticator.admitApp(ServerRequest(method: "POST", target: "/"), password: Self.password)
    }

    /// A world whose client has synced the server's one feed, and has made no request since.
    static func connected(_ posts: ClosedRange<Int> = 1...5) async throws -> World {
        let world = try await World()
        try await world.follow("blog", posts, tags: ["a"])
        try await world.connect()
        #expect(try await world.sync().failures.isEmpty)
        world.line.requests.withLock { $0 = [] }
        return world
    }

    deinit { try? folder.remove() }

    static func configuration(in folder: Path, clock: FakeClock, line: Line) -> Configuration {
        var configuration = Configuration(home: Home(root: folder), sources: HackerNewsSource.family, defaultFeeds: [])
        configuration.clock = clock
        configuration.network = line
        configuration.pluginFolders = [Sandbox.programs]
        return configuration
    }

    static func address(of feed: String) -> String { "https://\(feed).example/feed" }

    /// Publishes posts, the newest first. Each has one link whichever feed carries it, and a date that follows its number.
    func publish(_ feed: String, _ posts: some Sequence<Int>, more: String = "") {
        let items = posts.sorted(by: >).map { number in
            let date = Date(unixTime: 1_770_000_000 + number * 60).iso8601Text
            return
                "<item><title>Post \(number)</title><link>https://posts.example/\(number)</link><pubDate>\(date)</pubDate>"
                + "<description>Text of \(number).</description>\(more)</item>"
        }
        let body = Array("<rss><channel><title>\(feed)</title>\(items.joined())</channel></rss>".utf8)
        for each in [line, serversLine] {
            each.publishers.answer(Self.address(of: feed)) { _ in HTTPResponse(url: "", body: body) }
        }
    }

    /// Publishes, and has the server follow or refresh the feed.
    func follow(_ feed: String, _ posts: some Sequence<Int>, tags: [String] = [], more: String = "") async throws {
        publish(feed, posts, more: more)
        _ = try await server.subscriptions.add(Self.address(of: feed), with: FeedEdit(addedTags: tags))
    }

    /// What the client has asked of the server.
    var requests: [ServerRequest] { line.requests.withLock { $0 } }

    func meddle(_ meddler: @escaping Meddler) { line.meddler.withLock { $0 = meddler } }

    func stopMeddling() { meddle { await $1($0) } }

    /// Another device on the client's network.
    func device(_ name: String) throws -> Aggregator {
        try Aggregator(Self.configuration(in: folder / name, clock: clock, line: line))
    }

    func shareFolder(among devices: [Aggregator]) throws {
        for device in devices { try device.sync.setFolder(folder / "sync") }
    }

    @discardableResult
    func connect(_ device: Aggregator? = nil) async throws -> Connection {
        let login = ServerLogin(address: "https://" + Self.name, user: "ann", password: Self.password)
        return try await (device ?? client).connections.connect("home", with: login)
    }

    @discardableResult
    func sync(_ device: Aggregator? = nil) async throws -> RefreshReport {
        try await (device ?? client).refresher.refresh(isForced: false)
    }

    /// Calls the API as an app does.
    @discardableResult
    func call(_ path: String, _ form: [(String, String)]? = nil, headers: [String: String]? = nil) async
        -> ServerResponse
    {
        let own = (headers ?? ["authorization": "GoogleLogin auth=" + token]).merging(["host": Self.name]) { first, _ in
            first
        }
        var request = ServerRequest(
            method: form == nil ? "GET" : "POST", target: path.hasPrefix("/") ? path : "/reader/api/0/" + path,
            headers: own)
        request.body = Array(WebAddress.query(form ?? []).utf8)
        return await api.respond(to: request)
    }
}

extension Aggregator {
    func stories(_ scope: Selection.Scope = .subscriptions) async throws -> [StoredItem] {
        try await timeline.page(of: Selection(scope)).items
    }

    /// The numbers of the posts in the timeline that pass a test.
    func posts(where isWanted: (StoredItem) -> Bool = { _ in true }) async throws -> [Int] {
        try await stories().filter(isWanted).compactMap { Int($0.title.dropFirst("Post ".count)) }.sorted()
    }

    func mark(_ mark: Marks.Mark, _ posts: some Sequence<Int>) async throws {
        let titles = Set(posts.map { "Post \($0)" })
        try await marks.set(mark, on: stories().filter { titles.contains($0.title) }.map(\.key))
    }

    /// Each subscription, as `title [tags]`.
    func feeds() async throws -> [String] {
        try await subscriptions.all().map { "\($0.title) \($0.options.tags.sorted())" }.sorted()
    }
}

extension ServerResponse {
    var text: String { String(decoding: body, as: UTF8.self) }

    func decoded<Value: Decodable>(_ type: Value.Type = Value.self) throws -> Value { try Value(json: body) }
}

extension ServerRequest {
    var call: String { target.segments.last ?? "" }
}
