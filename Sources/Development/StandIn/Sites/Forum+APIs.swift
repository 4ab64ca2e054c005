import AggKit
import FoundationEssentials

/// The forum as Algolia and Firebase show it.
extension Forum {
    private struct Hit: Encodable {
        let objectID: String
        let title, url, author, storyText, commentText: String?
        let points, numComments: Int?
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
        let score, parent: Int?
        let kids: [Int]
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
                storyText: isStory ? post.text : nil, commentText: isStory ? nil : post.text, points: post.score,
                numComments: isStory ? tree(under: post.id).count : nil, createdAtI: post.time.unixTime)
        }
        return try json(Results(hits: hits, nbHits: found.count, nbPages: (found.count + 29) / 30))
    }

    func answerAsFirebase(_ request: Request) throws -> Response {
        guard !faults.contains(.apisDown) else { return Response(status: 500) }
        let path = request.address.segments.dropFirst().map { $0.replacing(".json", with: "") }
        switch path.first {
        case "user": return try json(["submitted": posts.filter { $0.by == path.last }.map(\.id).sorted(by: >)])
        case "item":
            return try json(
                post(path.last).map {
                    Entry(
                        id: $0.id, time: $0.time.unixTime, by: $0.by, title: $0.title, url: $0.url, text: $0.text,
                        score: $0.score, parent: $0.parent, kids: replies(to: $0.id).map(\.id))
                })
        default: return try json(stories.map(\.id))
        }
    }

    private func matches(_ post: Post, _ request: Request) -> Bool {
        let own = [post.parent == nil ? "story" : "comment", "author_" + (post.by ?? "")]
        let text = [post.title, post.url, post.text].compactMap { $0 }.joined(separator: " ").lowercased()
        let earliest = request["numericFilters"]?.cut(at: ">").flatMap { Int($0.after) } ?? 0
        return (request["tags"] ?? "").split(separator: ",").allSatisfy { own.contains(String($0)) }
            && (request["query"] ?? "").lowercased().split(separator: " ").allSatisfy { text.contains($0) }
            && post.time.unixTime > earliest
    }

    private func node(_ post: Post) -> Node {
        Node(
            id: post.id, storyId: story(of: post).id, createdAtI: post.time.unixTime,
            type: post.parent == nil ? "story" : "comment", author: post.by, title: post.title, url: post.url,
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
