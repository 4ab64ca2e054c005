import AggKit
import FoundationEssentials
import Markup
import Support

/// The official read-only API, which takes one request for each item.
struct Firebase {
    struct Entry: Decodable {
        let id: Int
        let type, by, title, url, text: String?
        let time: Date?
        let score, descendants, parent, poll: Int?
        let kids, parts: [Int]?
        let dead, deleted: Bool?

        var state: Comment.State {
            if deleted == true { return .deleted }
            return dead == true ? .dead : .live
        }

        var item: Item {
            let page = Site.url(ofItem: String(id))
            return Item(
                id: String(id), title: title, url: url?.nonBlank ?? page, discussionURL: page, author: by,
                published: time, score: score, comments: descendants, body: .html(text), state: state)
        }

        var comment: Comment {
            Comment(
                id: String(id), parent: parent.map(String.init), author: by, published: time, body: .html(text),
                state: state)
        }
    }

    struct User: Decodable {
        let id, about: String?
        let karma: Int?
        let created: Date?
        let submitted: [Int]?
    }

    private static let commentLimit = 600
    private static let pollOptionLimit = 200

    let http: any HTTPClient

    func stories(in list: String, offset: Int, count: Int) async throws -> [Item] {
        let ids: [Int] = try await fetch(list)
        return try await entries(Array(ids.dropFirst(offset).prefix(count))).filter { $0.state == .live }.map(\.item)
    }

    func user(named name: String) async throws -> User { try await fetch("user/" + name.percentEncoded) }

    func profile(of name: String) async throws -> Profile {
        let user = try await user(named: name)
        return Profile(name: user.id ?? name, karma: user.karma, created: user.created, about: .html(user.about))
    }

    /// The id of the poll that has this option, or `nil` if the item is no poll's option.
    func poll(withOption id: String) async throws -> String? {
        let option: Entry = try await fetch("item/" + id)
        return option.poll.map(String.init)
    }

    func options(ofPoll id: String) async throws -> [PollOption] { try await options(of: fetch("item/" + id)) }

    func thread(_ id: String) async throws -> Discussion {
        let root = try await root(of: fetch("item/" + id))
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
            notice: "This thread comes from the Firebase API, without votes\(cut).",
            poll: root.parts == nil ? nil : try await options(of: root))
    }

    private func options(of poll: Entry) async throws -> [PollOption] {
        let parts = try await entries(Array((poll.parts ?? []).prefix(Self.pollOptionLimit)))
        return parts.filter { $0.state == .live }.map { part in
            PollOption(
                id: String(part.id), text: PlainText.line(of: Body(part.text ?? "", format: .html)), score: part.score)
        }
    }

    /// The story that an entry is under, or else the entry itself.
    func root(of entry: Entry) async throws -> Entry {
        var root = entry
        while let parent = root.parent, parent < root.id { root = try await fetch("item/\(parent)") }
        return root
    }

    /// Fetches the items. An id that the API does not know yet gives `null`, and is left out.
    func entries(_ ids: [Int]) async throws -> [Entry] {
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
