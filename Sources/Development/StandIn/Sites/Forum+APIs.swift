import AggKit
import FoundationEssentials

/// The forum as Algolia and Firebase show it.
extension Forum {
    private struct Hit: Encodable {
        let objectID: String
        let title, url, author, storyTitle, storyText, commentText: String?
        let points, numComments, parentId: Int?
        let createdAtI: Int
    }

    private struct Results: Encodable {
        let hits: [Hit]
        let nbHits, nbPages: Int
    }

    private struct Node: Encodable {
        let id, storyId, createdAtI: Int
        let type: String
        let author, title, url, text: String?
        let points: Int?
        let children: [Node]
    }

    private struct Entry: Encodable {
        let id, time: Int
        let by, title, url, text: String?
        let score, parent, poll: Int?
        let kids: [Int]
        let parts: [Int]?
    }

    struct Person: Encodable {
        let id, about: String
        let created, karma: Int
        let submitted: [Int]
    }

    /// The profile of anyone who has posted.
    func person(_ name: String) -> Person? {
        let own = posts.filter { $0.by == name }
        guard !own.isEmpty || name == Self.user else { return nil }
        return Person(
            id: name, about: "A sample person, who mends clocks.", created: 1_400_000_000 + name.count * 30_000_000,
            karma: own.map { $0.score ?? 7 }.reduce(1, +), submitted: own.map(\.id).sorted(by: >))
    }

    func answerAsAlgolia(_ request: Request) throws -> Response {
        guard !faults.contains(.apisDown) else { return Response(status: 500) }
        let path = request.address.segments.dropFirst(2)
        guard path.first != "items" else {
            return try post(path.last).map { try json(node($0)) } ?? Response(status: 404)
        }
        var found = posts.filter { matches($0, request) }
        if path.first == "search_by_date" { found.sort { $0.time > $1.time } }
        let hits = found.dropFirst(30 * (request["page"].flatMap { Int($0) } ?? 0)).prefix(30).map { post in
            let isStory = post.parent == nil
            return Hit(
                objectID: String(post.id), title: post.title, url: post.url, author: post.by,
                storyTitle: isStory ? nil : story(of: post).title, storyText: isStory ? post.text : nil,
                commentText: isStory ? nil : post.text, points: post.score,
                numComments: isStory ? tree(under: post.id).count : nil, parentId: post.parent,
                createdAtI: post.time.unixTime)
        }
        return try json(Results(hits: hits, nbHits: found.count, nbPages: (found.count + 29) / 30))
    }

    func answerAsFirebase(_ request: Request) throws -> Response {
        guard !faults.contains(.apisDown) else { return Response(status: 500) }
        let path = request.address.segments.dropFirst().map { $0.replacing(".json", with: "") }
        switch path.first {
        case "user": return try json(path.last.flatMap(person))
        case "item":
            return try json(post(path.last).map(entry))
        default: return try json(stories.map(\.id))
        }
    }

    private func entry(_ post: Post) -> Entry {
        let isOption = post.mark == "option"
        return Entry(
            id: post.id, time: post.time.unixTime, by: post.by, title: post.title, url: post.url, text: post.text,
            score: post.score, parent: isOption ? nil : post.parent, poll: isOption ? post.parent : nil,
            kids: replies(to: post.id).map(\.id), parts: post.mark == "poll" ? options(of: post.id).map(\.id) : nil)
    }

    private func matches(_ post: Post, _ request: Request) -> Bool {
        let own = [kind(of: post), "author_" + (post.by ?? "")]
        let text = [post.title, post.url, post.text].compactMap { $0 }.joined(separator: " ").lowercased()
        let earliest = request["numericFilters"]?.cut(at: ">").flatMap { Int($0.after) } ?? 0
        let parents = request["filters"]?.split(separator: " OR ").map { Int($0.dropFirst("parent_id=".count)) }
        return parents?.contains(post.parent) != false
            && (request["tags"] ?? "").split(separator: ",").allSatisfy { own.contains(String($0)) }
            && (request["query"] ?? "").lowercased().split(separator: " ").allSatisfy { text.contains($0) }
            && post.time.unixTime > earliest
    }

    private func kind(of post: Post) -> String {
        if post.mark == "option" { return "pollopt" }
        return post.parent == nil ? "story" : "comment"
    }

    private func node(_ post: Post) -> Node {
        Node(
            id: post.id, storyId: story(of: post).id, createdAtI: post.time.unixTime,
            type: post.mark == "poll" ? "poll" : kind(of: post), author: post.by, title: post.title, url: post.url,
            text: post.text, points: post.score, children: replies(to: post.id).map(node))
    }

    private func json(_ value: some Encodable) throws -> Response {
        let encoder = JSONEncoder()
        encoder.keyEncodingStrategy = .custom { path in
            let name = path[path.count - 1].stringValue
            let isKept = ["objectID", "nbHits", "nbPages"].contains(name)
            return Key(
                stringValue: isKept ? name : name.map { $0.isUppercase ? "_" + $0.lowercased() : "\($0)" }.joined())
        }
        return Response(String(decoding: try encoder.encode(value), as: UTF8.self))
    }

    private struct Key: CodingKey {
        let stringValue: String
        var intValue: Int? { nil }

        init(stringValue: String) { self.stringValue = stringValue }
        init?(intValue: Int) { nil }
    }
}
