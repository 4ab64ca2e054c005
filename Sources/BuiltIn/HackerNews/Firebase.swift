import AggKit
import FoundationEssentials
import Markup
import Support

/// The official read-only API, which takes one request for each item.
struct Firebase {
    private struct Entry: Decodable {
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

    private struct User: Decodable {
        let id, about: String?
        let karma: Int?
        let created: Date?
        let submitted: [Int]?
    }

    private static let commentLimit = 600
    private static let pollOptionLimit = 200
    /// The seconds for which the site takes replies to a story or a comment.
    private static let replyPeriod: Double = 14 * 86_400

    let http: any HTTPClient

    func stories(in list: String, offset: Int, count: Int) async throws -> [Item] {
        let ids: [Int] = try await fetch(list)
        return try await entries(Array(ids.dropFirst(offset).prefix(count))).filter { $0.state == .live }.map(\.item)
    }

    func profile(of name: String) async throws -> Profile {
        let user: User = try await fetch("user/" + name.percentEncoded)
        return Profile(name: user.id ?? name, karma: user.karma, created: user.created, about: .html(user.about))
    }

    /// The id of the poll that has this option, or `nil` if the item is no poll's option.
    func poll(withOption id: String) async throws -> String? {
        let option: Entry = try await fetch("item/" + id)
        return option.poll.map(String.init)
    }

    func options(ofPoll id: String) async throws -> [PollOption] { try await options(of: fetch("item/" + id)) }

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
            notice: "This thread comes from the Firebase API, without votes\(cut).",
            poll: root.parts == nil ? nil : try await options(of: root))
    }

    /// Other people's direct replies to the user, newest first: the latest, and all others back to `since`.
    func replies(to name: String, since: Date) async throws -> [Item] {
        let user: User = try await fetch("user/" + name.percentEncoded)
        let own = try await entries(user.submitted ?? [], backTo: since - Self.replyPeriod, batchSize: 30)
        let replies = try await entries(own.flatMap { $0.kids ?? [] }, backTo: since, batchSize: 100)
        return replies.filter { $0.state == .live && $0.by != name }.map(\.item)
    }

    private func options(of poll: Entry) async throws -> [PollOption] {
        let parts = try await entries(Array((poll.parts ?? []).prefix(Self.pollOptionLimit)))
        return parts.filter { $0.state == .live }.map { part in
            PollOption(
                id: String(part.id), text: PlainText.line(of: Body(part.text ?? "", format: .html)), score: part.score)
        }
    }

    /// Fetches the ids in batches, newest first, until a batch reaches back to `date`. Ids rise with time.
    private func entries(_ ids: [Int], backTo date: Date, batchSize: Int) async throws -> [Entry] {
        var found: [Entry] = []
        for batch in ids.sorted(by: >).batches(of: batchSize) {
            found += try await entries(batch)
            if let oldest = found.last?.time, oldest < date { break }
        }
        return found
    }

    /// Fetches the items. An id that the API does not know yet gives `null`, and is left out.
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
