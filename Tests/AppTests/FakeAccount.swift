import AggKit
import FoundationEssentials
import GoogleReader
import HTTPServer
import Host
import StandIn
import Synchronization

/// An account on a server that counts its ids up from 1. Its state is a value, so a test can back it up and restore it.
final class FakeAccount: Sendable {
    struct Feed {
        var id: Int
        let name: String
        var address: String
        var title: String?
        var folders: [String] = []
    }

    struct Post {
        var id: Int
        let number: Int
        let feed: String
        let published: Date
        var marks: Set<ServerMarkChange.Mark> = []
        /// What the publisher has added to the title and to the link.
        var correction = ""
    }

    struct State {
        var feeds: [Feed] = []
        var posts: [Post] = []
        var lastID = 0

        /// Stores a post under the next id.
        mutating func add(_ post: Post) {
            lastID += 1
            var numbered = post
            numbered.id = lastID
            posts.append(numbered)
        }

        /// Gives the feeds and the posts their ids afresh, in the opposite order.
        mutating func renumber() {
            let ids = feeds.map(\.id).reversed()
            for (index, id) in zip(feeds.indices, ids) { feeds[index].id = id }
            let earlier = posts
            posts = []
            lastID = 0
            for post in earlier.reversed() { add(post) }
        }
    }

    /// What the server leaves out of its answers.
    enum Fault: CaseIterable {
        case shortListOfFeeds, emptyListsOfIDs, noContents, noItemsAtAll
    }

    private let clock: FakeClock
    private let stored = Mutex(State())
    private let currentFault = Mutex<Fault?>(nil)
    private let removed = Mutex<[String]>([])

    /// Takes the place of the world's server.
    init(in world: World, feeds: [String]) {
        clock = world.clock
        state.feeds = feeds.enumerated().map { Feed(id: $0 + 1, name: $1, address: World.address(of: $1)) }
        world.meddle { request, _ in self.respond(to: request) }
    }

    /// An account with the posts 1 to 3 in the feed "beds", and 4 in "cars".
    static func withFourPosts(in world: World) -> FakeAccount {
        let account = FakeAccount(in: world, feeds: ["beds", "cars"])
        account.publish(1...3, in: "beds")
        account.publish([4], in: "cars")
        return account
    }

    var state: State {
        get { stored.withLock { $0 } }
        set { stored.withLock { $0 = newValue } }
    }

    var fault: Fault? {
        get { currentFault.withLock { $0 } }
        set { currentFault.withLock { $0 = newValue } }
    }

    /// The feeds that a client has unsubscribed from.
    var unsubscribed: [String] { removed.withLock { $0 } }

    func publish(_ numbers: some Sequence<Int>, in feed: String, daysAgo: Double = 0) {
        let published = clock.now - daysAgo * 86_400
        for number in numbers { state.add(Post(id: 0, number: number, feed: feed, published: published)) }
    }

    /// Marks a post as a phone would.
    func set(_ mark: ServerMarkChange.Mark, _ isOn: Bool, on number: Int) {
        guard let index = state.posts.firstIndex(where: { $0.number == number }) else { return }
        if isOn { state.posts[index].marks.insert(mark) } else { state.posts[index].marks.remove(mark) }
    }

    /// Changes a post's title and link, as its publisher would.
    func correct(_ number: Int) {
        guard let index = state.posts.firstIndex(where: { $0.number == number }) else { return }
        state.posts[index].correction += " corrected"
    }

    /// Unsubscribes as a phone would.
    func drop(_ feed: String) {
        state.feeds.removeAll { $0.name == feed }
        state.posts.removeAll { $0.feed == feed }
    }

    func posts(_ mark: ServerMarkChange.Mark) -> [Int] {
        state.posts.filter { $0.marks.contains(mark) }.map(\.number).sorted()
    }

    func respond(to request: ServerRequest) -> ServerResponse {
        let ids = request.form.values(of: "i").compactMap { ItemNumber($0)?.value }
        let named = state.posts.filter { ids.contains($0.id) }
        switch request.call {
        case "ClientLogin": return ServerResponse(text: "Auth=token\n")
        case "list": return list("subscriptions", subscriptions)
        case "ids": return list("itemRefs", references(for: request))
        case "contents": return list("items", [.noContents, .noItemsAtAll].contains(fault) ? [] : named.map(entry))
        case "edit-tag":
            let isOn = request.form["a"] != nil
            let isRead = (request.form["a"] ?? request.form["r"])?.hasSuffix("/read") == true
            for post in named { set(isRead ? .read : .starred, isOn, on: post.number) }
        case "edit" where request.form["ac"] == "unsubscribe": unsubscribe(request.form["s"])
        case "edit": edit(by: request)
        case "quickadd": return subscribe(to: request.form["quickadd"] ?? "")
        default: break
        }
        return ServerResponse(text: "OK")
    }

    private func list(_ name: String, _ elements: [String]) -> ServerResponse {
        ServerResponse(text: #"{"\#(name)":[\#(elements.joined(separator: ","))]}"#)
    }

    private var subscriptions: [String] {
        state.feeds.prefix(fault == .shortListOfFeeds ? 1 : .max).map { feed in
            let folders = feed.folders.map { #"{"id":"user/-/label/\#($0)","label":"\#($0)"}"# }
            return """
                {"id":"feed/\(feed.id)","title":"\(feed.title ?? feed.name)","url":"\(feed.address)",\
                "categories":[\(folders.joined(separator: ","))]}
                """
        }
    }

    private func references(for request: ServerRequest) -> [String] {
        guard fault != .emptyListsOfIDs, fault != .noItemsAtAll else { return [] }
        var posts = state.posts
        if request.target.query["xt"] != nil { posts.removeAll { $0.marks.contains(.read) } }
        if request.target.query["s"]?.hasSuffix("starred") == true { posts.removeAll { !$0.marks.contains(.starred) } }
        return posts.reversed().map { #"{"id":"\#($0.id)"}"# }
    }

    /// Every fifth post has an author, for a rule to look for.
    private func entry(_ post: Post) -> String {
        let feed = state.feeds.first { $0.name == post.feed }?.id ?? 0
        let states = post.marks.map { #""user/-/state/com.google/\#($0.rawValue)""# }.joined(separator: ",")
        return """
            {"id":"\(ItemNumber(post.id).long)","title":"Post \(post.number)\(post.correction)",\
            "published":\(post.published.unixTime),\
            "author":"\(post.number.isMultiple(of: 5) ? "guest" : "")","origin":{"streamId":"feed/\(feed)"},\
            "canonical":[{"href":"https://posts.example/\(post.number)\(post.correction.replacing(" ", with: "-"))"}],"categories":[\(states)],\
            "summary":{"content":"Text of \(post.number)."}}
            """
    }

    private func unsubscribe(_ id: String?) {
        guard let feed = state.feeds.first(where: { "feed/\($0.id)" == id }) else { return }
        removed.withLock { $0.append(feed.name) }
        drop(feed.name)
    }

    private func subscribe(to address: String) -> ServerResponse {
        let id = state.feeds.first { $0.address == address }?.id ?? (state.feeds.map(\.id).max() ?? 0) + 1
        if !state.feeds.contains(where: { $0.id == id }) {
            let name = address.dropFirst("https://".count).prefix { $0 != "." }
            state.feeds.append(Feed(id: id, name: String(name), address: address))
        }
        return ServerResponse(text: #"{"numResults":1,"streamId":"feed/\#(id)"}"#)
    }

    private func edit(by request: ServerRequest) {
        guard let index = state.feeds.firstIndex(where: { "feed/\($0.id)" == request.form["s"] }) else { return }
        if let title = request.form["t"] { state.feeds[index].title = title }
        let added = request.form.values(of: "a").map { $0.replacing("user/-/label/", with: "") }
        state.feeds[index].folders += added.filter { !state.feeds[index].folders.contains($0) }
    }
}
