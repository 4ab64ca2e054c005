import AggKit
import Synchronization

/// A source with threads, a search, accounts, votes, replies and an inbox, whose answers a test sets.
final class ToySource: ThreadSource, SearchSource, LinkSource, AccountSource, VoteSource, ReplySource, InboxSource {
    struct Site {
        /// The pages of every feed.
        var pages: [[Item]] = [[ToySource.story]]
        var hits: [Item] = []
        var comments = [Comment(id: "c1", body: .text("First"))]
        var inbox: [Item] = []
        var inboxRequests = 0
        var threadRequests: [ThreadRequest] = []
        var posted: [String] = []
        /// What every call but those on the session throws.
        var failure: AggError?
        /// Holds up the answer with the inbox.
        var latch: Latch?
    }

    static let story = Item(id: "1", title: "Whole", url: "http://story.test/1", image: "http://story.test/1.png")

    let descriptor: SourceDescriptor
    let site = Mutex(Site())

    init(name: String = "toy") {
        descriptor = SourceDescriptor(name: name, title: name.uppercased(), patterns: ["\(name).test/item/*"])
    }

    func change(_ change: (inout Site) -> Void) { site.withLock { change(&$0) } }

    func page(_ request: PageRequest, in context: SourceContext) throws -> Page {
        let pages = try current().pages
        let index = request.cursor.flatMap { Int($0) } ?? 0
        return Page(items: pages[index], next: index + 1 < pages.count ? String(index + 1) : nil, isRanked: true)
    }

    func thread(_ request: ThreadRequest, in context: SourceContext) throws -> Discussion {
        change { $0.threadRequests.append(request) }
        return Discussion(
            item: Item(id: Self.story.id, title: Self.story.title), comments: try current().comments, viewer: "ann")
    }

    func search(_ request: SearchRequest, in context: SourceContext) throws -> SearchResults {
        SearchResults(items: try current().hits)
    }

    func item(at link: String, in context: SourceContext) -> ItemLink? {
        WebAddress(link)?.segments.last.map { ItemLink(id: $0, url: link) }
    }

    /// The site sets a session cookie for its whole domain.
    func logIn(_ request: LoginRequest, in context: SourceContext) async throws -> LoginStep {
        let user = try request.answer(to: .user())
        _ = try await context.http.send(HTTPRequest("http://www.\(descriptor.name).test/login"))
        try await context.store.setValue(user, for: "user")
        return .loggedIn(as: user)
    }

    func logOut(in context: SourceContext) {}

    func currentUser(in context: SourceContext) async throws -> String? { try await context.store.value(for: "user") }

    func setVote(_ isUpvoted: Bool, on id: String, in context: SourceContext) async throws {
        try await requireLogin(context)
    }

    func post(_ reply: ReplyRequest, in context: SourceContext) async throws {
        try await requireLogin(context)
        change { $0.posted.append("\(reply.id): \(reply.text)") }
    }

    func inbox(in context: SourceContext) async throws -> [Item] {
        change { $0.inboxRequests += 1 }
        try await requireLogin(context)
        let site = try current()
        try await site.latch?.pass()
        return site.inbox
    }

    private func requireLogin(_ context: SourceContext) async throws {
        _ = try current()
        guard try await currentUser(in: context) != nil else { throw AggError(.loginRequired, "Log in first.") }
    }

    private func current() throws -> Site {
        let current = site.withLock { $0 }
        if let failure = current.failure { throw failure }
        return current
    }
}
