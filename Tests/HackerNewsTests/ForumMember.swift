import AggKit
import HackerNews
import StandIn
import Synchronization
import Testing

/// Hacker News as its sample user, who is logged in.
struct ForumMember {
    /// Sends the session's cookie with every request.
    private struct Session: HTTPClient, CookieStore {
        let web: Web
        let value = Forum.user + "&sample"

        func send(_ request: HTTPRequest) async throws -> HTTPResponse {
            var request = request
            request.headers["cookie"] = "user=" + value
            return try web.send(request)
        }

        func cookie(named name: String, for host: String) -> String? { value }
        func setCookie(_ value: String?, named name: String, for host: String) {}
    }

    let sites: SampleWeb
    let context: SourceContext
    let source: HackerNewsSource

    var forum: Forum { sites.forum.withLock { $0 } }

    init(faults: Set<Forum.Fault> = []) throws {
        sites = try SampleWeb()
        let session = Session(web: sites.web)
        sites.forum.withLock { $0.sessions = [session.value] }
        context = SourceContext(
            http: session, cookies: session, store: sites.web.lastingContext().store, secrets: sites.web.context.secrets
        )
        source = try #require(HackerNewsSource.family.first as? HackerNewsSource)
        setFaults(faults)
    }

    func setFaults(_ faults: Set<Forum.Fault>) { sites.forum.withLock { $0.faults = faults } }

    /// How many requests the site has had at `path`.
    func requests(to path: String) -> Int { sites.web.requests.count { $0.address.path == path } }

    func comment(_ id: String) async throws -> AggKit.Comment {
        try #require(try await source.thread(ThreadRequest(id: id), in: context).comments.first { $0.id == id })
    }

    /// Posts a reply to the first story, and returns its id.
    func reply(_ text: String) async throws -> String {
        try await source.post(ReplyRequest(id: "101", text: text), in: context)
        return String(try #require(forum.posts.last).id)
    }

    /// What `work` fails with.
    func problem(_ work: () async throws -> Void) async throws -> String {
        let error = await #expect(throws: AggError.self) { try await work() }
        return try #require(error).description
    }
}
