import AggKit

/// An account on FreshRSS, Miniflux or another `agg`. It makes only the calls that all three answer alike.
package struct GoogleReaderSource: SyncSource {
    /// Large enough that a list is nearly always one page. Servers skip an item if marks change between pages.
    private static let pageSize = 100_000
    /// A list that goes on past either limit is taken to have no end.
    private static let pageLimit = 300
    private static let idLimit = 2_000_000

    package let descriptor = SourceDescriptor(name: "greader", title: "Google Reader API")

    package init() {}

    package func page(_ request: PageRequest, in context: SourceContext) throws -> Page {
        throw AggError(.misuse, "A server's feeds come with its account, and cannot be fetched one by one.")
    }

    package func connect(_ request: ServerLogin, in context: SourceContext) async throws -> ServerAccount {
        try await Login(request: request, http: context.http).account()
    }

    package func feeds(of account: ServerAccount, in context: SourceContext) async throws -> [ServerFeed] {
        let session = APISession(account: account, http: context.http)
        let answer = try await session.get("subscription/list", [(NativeItem.parameter, "1")])
        let list: SubscriptionList = try answer.withValidUnicode.decode()
        return list.subscriptions.map { $0.feed(in: session.dialect) }
    }

    package func change(_ change: ServerFeedChange, of account: ServerAccount, in context: SourceContext) async throws
        -> String
    {
        let session = APISession(account: account, http: context.http)
        guard change.action != .subscribe else { return try await session.subscribe(to: change.feed) }
        var fields = [("ac", change.action.rawValue), ("s", change.feed)]
        if let title = change.title { fields.append(("t", title)) }
        fields += change.folders.map { ("a", StreamName.label($0).description) }
        fields += change.leaving.map { ("r", StreamName.label($0).description) }
        try await session.write("subscription/edit", fields)
        return change.feed
    }

    package func itemIDs(of account: ServerAccount, in context: SourceContext) async throws -> ServerItemIDs {
        let session = APISession(account: account, http: context.http)
        let everything = ("s", StreamName.state(.all).description)
        let unread = try await list([everything, ("xt", StreamName.state(.read).description)], in: session)
        let starred = try await list([("s", StreamName.state(.starred).description)], in: session)
        let all = try await list([everything], in: session)
        return ServerItemIDs(
            all: all.ids, unread: unread.ids, starred: starred.ids,
            paged: [all, unread, starred].contains { $0.pages > 1 })
    }

    package func items(_ ids: [String], of account: ServerAccount, in context: SourceContext) async throws
        -> [ServerItem]
    {
        let session = APISession(account: account, http: context.http)
        let fields = [(NativeItem.parameter, "1")] + Self.fields(naming: ids)
        let contents: Contents = try await session.post("stream/items/contents", fields).withValidUnicode.decode()
        return try contents.items.map { try $0.serverItem(in: session.dialect) }
    }

    /// Sets a mark. Its field precedes the ids, since PHP drops fields after the 1,000th and FreshRSS still says OK.
    package func mark(_ change: ServerMarkChange, of account: ServerAccount, in context: SourceContext) async throws {
        let state = StreamName.state(change.mark == .read ? .read : .starred)
        let fields = [(change.on ? "a" : "r", state.description)] + Self.fields(naming: change.ids)
        try await APISession(account: account, http: context.http).write("edit-tag", fields)
    }

    private func list(_ query: [(String, String)], in session: APISession) async throws -> (ids: [String], pages: Int) {
        var ids: [String] = []
        var seen: Set<String> = []
        var position: [(String, String)] = []
        for pages in 1...Self.pageLimit {
            let page: IDList = try await session.get("stream/items/ids", query + [("n", "\(Self.pageSize)")] + position)
                .decode()
            let listed = try page.ids()
            let fresh = listed.filter { seen.insert($0).inserted }
            ids += fresh
            guard !listed.isEmpty, let next = page.continuation?.nonBlank else { return (ids, pages) }
            guard !fresh.isEmpty, ids.count < Self.idLimit else { break }
            position = [("c", next)]
        }
        throw AggError(
            .unreadable, "The server's list of items does not come to an end.",
            remedy: "No mark was changed. Check the server, and any cache in front of it.")
    }

    /// The ids as `i` fields in the long form. Miniflux would read FreshRSS's decimal ids as hexadecimal.
    private static func fields(naming ids: [String]) -> [(String, String)] {
        ids.compactMap(ItemNumber.init(decimal:)).map { ("i", $0.long) }
    }
}
