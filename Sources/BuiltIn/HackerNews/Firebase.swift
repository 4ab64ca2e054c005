import AggKit
import FoundationEssentials
import Support

/// The official read-only API, which takes one request for each item.
struct Firebase {
    private struct Entry: Decodable {
        let id: Int
        let type, by, title, url, text: String?
        let time: Date?
        let score, descendants, parent: Int?
        let kids: [Int]?
        let dead, deleted: Bool?

        var state: Comment.State {
            if deleted == true { return .deleted }
            return dead == true ? .dead : .live
        }

        var item: Item {
            let page = Site.url(ofItem: String(id))
            return Item(
                id: String(id), title: title, url: url?.nonBlank ?? page, discussionURL: page, author: by,
                published: time, score: score, comments: descendants, body: .html(text))
        }

        var comment: Comment {
            Comment(
                id: String(id), parent: parent.map(String.init), author: by, published: time, body: .html(text),
                state: state)
        }
    }

    private struct User: Decodable { let submitted: [Int]? }

    private static let commentLimit = 600
    /// How many of the user's latest stories and comments are searched for replies.
    private static let inboxDepth = 30

    let http: any HTTPClient

    func stories(in list: String, offset: Int, count: Int) async throws -> [Item] {
        let ids: [Int] = try await fetch(list)
        return try await entries(Array(ids.dropFirst(offset).prefix(count))).filter { $0.state == .live }.map(\.item)
    }

    func thread(_ id: String) async throws -> Discussion {
        var root: Entry = try await fetch("item/" + id)
        while let parent = root.parent, parent < root.id { root = try await fetch("item/\(parent)") }
        var comments: [Comment] = []
        var pending = root.kids ?? []
        var budget = Self.commentLimit
        while !pending.isEmpty, budget > 0 {
            let batch = Array(pending.prefix(budget))
            let level = try await entries(batch)
            budget -= batch.count
            pending = pending.dropFirst(batch.count) + level.flatMap { $0.kids ?? [] }
            comments += level.map(\.comment)
        }
        let cut = pending.isEmpty ? "" : ", and only its top \(Self.commentLimit) comments"
        return Discussion(
            item: root.item, comments: comments, focus: String(root.id) == id ? nil : id,
            notice: "This thread comes from the Firebase API, without votes\(cut).")
    }

    /// Other people's direct replies to the user's latest stories and comments, newest first.
    func replies(to name: String) async throws -> [Item] {
        let user: User = try await fetch("user/" + name.percentEncoded)
        let own = try await entries(Array((user.submitted ?? []).prefix(Self.inboxDepth)))
        let newest = own.flatMap { $0.kids ?? [] }.sorted(by: >).prefix(100)
        return try await entries(Array(newest)).filter { $0.state == .live && $0.by != name }.map(\.item)
    }

    /// An id that the API does not know yet gives `null`, and is left out.
    private func entries(_ ids: [Int]) async throws -> [Entry] {
        try await ids.concurrentMap(width: 8) { [http] in
            try await http.json(Entry?.self, from: Self.url("item/\($0)"))
        }.compactMap { $0 }
    }

    private func fetch<Value: Decodable>(_ path: String) async throws -> Value {
        guard let value = try await http.json(Value?.self, from: Self.url(path)) else {
            throw AggError(.notFound, "Hacker News's API does not know \(path).", remedy: "Check the id or name.")
        }
        return value
    }

    private static func url(_ path: String) -> String { "https://hacker-news.firebaseio.com/v0/\(path).json" }
}
