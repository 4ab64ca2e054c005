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
    }

    struct Post {
        var id: Int
        let number: Int
        let feed: String
        let published: Date
        var marks: Set<ServerMarkChange.Mark> = []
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
        case shortListOfFeeds, emptyListsOfIDs, noContents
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
        case "contents": return list("items", fault == .noContents ? [] : named.map(entry))
        case "edit-tag":
            let isOn = request.form["a"] != nil
            let isRead = (request.form["a"] ?? request.form["r"])?.hasSuffix("/read") == true
            for post in named { set(isRead ? .read : .starred, isOn, on: post.number) }
        case "edit" where request.form["ac"] == "unsubscribe": unsubscribe(request.form["s"])
        default: break
        }
        return ServerResponse(text: "OK")
    }

    private func list(_ name: String, _ elements: [String]) -> ServerResponse {
        ServerResponse(text: #"{"\#(name)":[\#(elements.joined(separator: ","))]}"#)
    }

    private var subscriptions: [String] {
        state.feeds.prefix(fault == .shortListOfFeeds ? 1 : .max).map { feed in
            #"{"id":"feed/\#(feed.id)","title":"\#(feed.name)","url":"\#(feed.address)"}"#
        }
    }

    private func references(for request: ServerRequest) -> [String] {
        guard fault != .emptyListsOfIDs else { return [] }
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
            {"id":"\(ItemNumber(post.id).long)","title":"Post \(post.number)","published":\(post.published.unixTime),\
            "author":"\(post.number.isMultiple(of: 5) ? "guest" : "")","origin":{"streamId":"feed/\(feed)"},\
            "canonical":[{"href":"https://posts.example/\(post.number)"}],"categories":[\(states)],\
            "summary":{"content":"Text of \(post.number)."}}
            """
    }

    private func unsubscribe(_ id: String?) {
        guard let feed = state.feeds.first(where: { "feed/\($0.id)" == id }) else { return }
        removed.withLock { $0.append(feed.name) }
        state.feeds.removeAll { $0.id == feed.id }
        state.posts.removeAll { $0.feed == feed.name }
    }
}
